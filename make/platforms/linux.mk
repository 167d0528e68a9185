LIBRARY_NAME = jitsql.so
COMMAND_NAME = jitsql
FOREIGN_SOURCES = %_windows.c
LIBRARY_LIBS = -ldl -lm
COMMAND_LIBS = -lsqlite3 -ldl -lm
