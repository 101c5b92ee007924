library_sources += files('cloud.c', 'cover.c', 'deposit.c', 'interpolate.c')
element_headers += {'cloud': files('cloud_elements.h'), 'cover': files('cover_elements.h'),
                    'deposit': files('deposit_elements.h'), 'interpolate': files('interpolate_elements.h')}
