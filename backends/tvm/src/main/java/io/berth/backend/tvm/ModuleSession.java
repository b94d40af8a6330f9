package io.berth.backend.tvm;

import io.berth.api.BackendException;
import io.berth.api.OpException;
import io.berth.api.adapter.Kernel;
import io.berth.api.adapter.LoadedLibrary;
import io.berth.api.adapter.Request;
import io.berth.api.adapter.Session;
import io.berth.api.op.Catalogue;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A compiled module, whose ops are the functions that it exports. */
final class ModuleSession implements Session {
    private final String name;
    private final RuntimeSession parent;

    /** Each of these holds the module. The map does not change once the session is open. */
    private final Map<String, Long> functions = new HashMap<>();

    ModuleSession(LoadedLibrary library, RuntimeSession parent) {
        name = library.name();
        this.parent = parent;
        CApi c = parent.api();
        long[] module = new long[1];
        try {
            c.check("TVMModLoadFromFile", c.TVMModLoadFromFile(library.path().toString(), "so", module));
            // TVM cannot list a module's functions. Names with an underscore are its own, or the compiler's.
            for (String symbol : library.file().functions()) {
                long[] function = new long[1];
                if (!symbol.startsWith("_")) {
                    c.check(symbol, c.TVMModGetFunction(module[0], symbol, 1, function));
                }
                if (function[0] != 0) {
                    functions.put(symbol, function[0]);
                }
            }
        } catch (OpException e) {
            close();
            throw new BackendException("was refused by TVM: " + e.getMessage(), e);
        } finally {
            if (module[0] != 0) {
                c.TVMModFree(module[0]);
            }
        }
        if (functions.isEmpty()) {
            throw new BackendException("is a TVM module that exports no function");
        }
    }

    @Override
    public Catalogue catalogue() {
        return new Catalogue(
                name,
                TvmAdapter.NAME,
                "",
                0,
                List.of(RuntimeSession.CPU),
                functions.keySet().stream().map(PackedFunction::spec).toList());
    }

    @Override
    public Kernel prepare(Request request) {
        return new PackedFunction(
                parent, Objects.requireNonNull(functions.get(request.op().name())), request);
    }

    @Override
    public void close() {
        functions.values().forEach(parent.api()::TVMFuncFree);
    }
}
