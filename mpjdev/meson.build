subdir('pmi')
