"""Files of questions in, the same files with answers out: the work of `knightfast batch`.

`job.run` is the way in. One thread reads the input and cuts it into pieces of about a megabyte;
workers parse, answer and encode the pieces; the first thread writes them in order.

    reading     source -> text -> layout, delimited (on quoting) | jsonl | parquet -> Block
    answering   columns -> cells -> answers
    writing     values -> writers -> destination, and summary for standard error
"""
