apiVersion: v2
name: runners
description: A scale set of build runners, for the ARC controller.
version: 1.0.0
