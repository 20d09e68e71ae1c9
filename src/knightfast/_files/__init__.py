"""Files of questions in, the same files with answers out: the work of `knightfast batch`.

`job.run` is the way in. One thread reads the input and cuts it into blocks of about a megabyte;
workers parse (reading/), answer (answering/) and encode (writing/) the blocks; the first thread
writes them in order. The modules beside this one serve all three stages.
"""
