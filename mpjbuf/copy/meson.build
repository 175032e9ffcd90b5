copy_sources = files('across.c', 'kernels.c', 'list.c', 'loops.c', 'swap.c')
