apiVersion: v2
name: iam-chart
description: Stands in for a chart whose schema requires a CPU limit.
version: 1.0.0
