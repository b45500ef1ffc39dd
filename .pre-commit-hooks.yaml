- id: podtailor
  name: podtailor
  description: Check that the cluster would admit and schedule every pod that this repository causes.
  entry: podtailor check
  args: [.]
  # The installed program, since pre-commit's own Go build would lack podtailor-kyverno.
  language: system
  pass_filenames: false
  # A chart can read any file, and no pattern of files matches one that was deleted.
  always_run: true
