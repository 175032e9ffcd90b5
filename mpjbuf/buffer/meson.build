buffer_sources = files('blob.c', 'buffer.c', 'exchange.c', 'format.c', 'read.c', 'storage.c', 'write.c')
