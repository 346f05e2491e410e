def app(work): pass
