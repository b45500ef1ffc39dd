apiVersion: v2
name: gha-runner-scale-set
description: Stands in for ARC's chart of this name in the scenarios.
version: VERSION
