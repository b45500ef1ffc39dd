apiVersion: v2
name: store
version: 1.0.0
dependencies:
- {name: cache, version: 1.0.0, alias: sessions, condition: sessions.enabled}
- {name: cache, version: 1.0.0, alias: pages, condition: pages.enabled}
