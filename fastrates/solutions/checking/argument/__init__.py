"""A link that follows from other lines of the same document.

`record` knows which lines a link may rest on without arguing in a circle, `instances` fits one to
the link, and `elimination` puts such lines together. The verdict names every line that was used.
"""
