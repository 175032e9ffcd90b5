pmi_include = include_directories('.')
pmi_line_sources = files('pmi_line.c')
# The client also needs pmi_line_sources and the error list.
pmi_client_sources = files('pmi_client.c', 'pmi_environment.c', 'pmi_mapping.c')
