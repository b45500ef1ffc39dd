apiVersion: v2
name: gateway
description: A chart with a CPU limit among its defaults.
version: 1.0.0
