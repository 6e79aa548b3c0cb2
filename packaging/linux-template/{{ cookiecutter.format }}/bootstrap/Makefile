CONFIG = /usr/bin/python{{ cookiecutter.python_version }}-config
BIN = ../vclass-{{ cookiecutter.version }}/usr/bin

install: main.c
	mkdir -p $(BIN)
	$(CC) -O2 -Wall main.c -o $(BIN)/vclass $(shell $(CONFIG) --includes --ldflags --embed)
