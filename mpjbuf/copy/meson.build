copy_sources = files(
  'across.c', 'blocks.c', 'kernels.c', 'list.c', 'loops.c', 'shuffle.c', 'spread.c', 'swap.c',
  'transpose.c',
)
