version: 1
inputs: [.]
exclude: [/rules/]
clusters:
  production: {rules: [rules/production.yaml]}
