def app(work):
    pass
