apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec:
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}}
    spec:
      containers:
      - name: worker
        image: app:1
        env: [{name: PASSWORD, value: {{ quote .Values.password }}}]
        resources: {{ toJson .Values.worker.resources }}
