apiVersion: v2
name: shop
description: A web shop and its build runners, to try podtailor on.
version: 1.0.0
