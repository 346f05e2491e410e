- id: graphit-validate
  name: graphit validate
  description: Check a graphit knowledge base.
  entry: graphit validate
  language: python
  # A KB is checked as a whole, and a commit that only deletes a file can break it too.
  pass_filenames: false
  always_run: true
