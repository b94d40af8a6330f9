/* Asks what Python.java asks. */
#include <python3.12/Python.h>

int main(void) {
    Py_InitializeEx(0);
    PyRun_SimpleString("import sys; sys.dont_write_bytecode = True");
    const char *code[] = {
        "__import__('sys').version",
        "__import__('_bz2').BZ2Decompressor().decompress(__import__('bz2').compress(b'berth'))",
        "__import__('zlib').ZLIB_RUNTIME_VERSION",
        "__import__('_ssl').OPENSSL_VERSION",
        "__import__('_sqlite3').sqlite_version",
        "__import__('_decimal').Decimal(2).sqrt()",
        "__import__('ctypes').pythonapi.Py_IsInitialized()",
    };
    for (size_t i = 0; i < sizeof code / sizeof *code; i++) {
        PyObject *names = PyDict_New(), *value = PyRun_String(code[i], Py_eval_input, names, names);
        if (!value) return PyErr_Print(), 1;
        puts(PyUnicode_AsUTF8(PyObject_Str(value)));
    }
}
