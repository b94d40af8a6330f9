package io.berth.impl.differential;

import io.berth.api.Lease;
import io.berth.api.bind.NullAllowed;
import io.berth.api.bind.Pointer;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Compiled modules, which take the library's symbols from the global scope and have dependencies of their own. */
final class Python implements Questions {
    interface C {
        void Py_InitializeEx(int installSignalHandlers);

        int PyRun_SimpleString(String code);

        Pointer PyEval_SaveThread();

        int PyGILState_Ensure();

        void PyGILState_Release(int state);

        Pointer PyDict_New();

        Pointer PyRun_StringFlags(String code, int start, Pointer globals, Pointer locals, @NullAllowed Pointer flags);

        Pointer PyErr_GetRaisedException();

        Pointer PyObject_Str(Pointer object);

        String PyUnicode_AsUTF8(Pointer text);

        void Py_DecRef(Pointer object);
    }

    private static final int EXPRESSION = 258;

    @Override
    public void start(Lease lease, Path scratch) {
        C c = lease.bind(C.class);
        c.Py_InitializeEx(0);
        // The installation is to stay as it is.
        c.PyRun_SimpleString("import sys; sys.dont_write_bytecode = True");
        c.PyEval_SaveThread();
    }

    @Override
    public List<?> ask(Lease lease) {
        C c = lease.bind(C.class);
        int state = c.PyGILState_Ensure();
        try {
            return Stream.of(
                            "__import__('sys').version",
                            "__import__('_bz2').BZ2Decompressor().decompress(__import__('bz2').compress(b'berth'))",
                            "__import__('zlib').ZLIB_RUNTIME_VERSION",
                            "__import__('_ssl').OPENSSL_VERSION",
                            "__import__('_sqlite3').sqlite_version",
                            "__import__('_decimal').Decimal(2).sqrt()",
                            "__import__('ctypes').pythonapi.Py_IsInitialized()")
                    .map(code -> evaluate(c, code))
                    .toList();
        } finally {
            c.PyGILState_Release(state);
        }
    }

    /** Returns the value, or else the exception, which then shows in the comparison. */
    private static String evaluate(C c, String code) {
        Pointer names = c.PyDict_New();
        Pointer value = c.PyRun_StringFlags(code, EXPRESSION, names, names, null);
        Pointer outcome = value == null ? c.PyErr_GetRaisedException() : value;
        Pointer text = c.PyObject_Str(outcome);
        String answer = c.PyUnicode_AsUTF8(text);
        List.of(text, outcome, names).forEach(c::Py_DecRef);
        return answer;
    }
}
