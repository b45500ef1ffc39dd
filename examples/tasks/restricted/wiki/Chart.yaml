apiVersion: v2
name: wiki
description: A chart with no security context among its defaults.
version: 1.0.0
