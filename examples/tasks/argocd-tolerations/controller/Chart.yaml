apiVersion: v2
name: controller
description: A chart that takes tolerations as a list.
version: 1.0.0
