package io.berth.impl.differential;

import io.berth.api.Lease;
import io.berth.api.bind.NullAllowed;
import io.berth.api.bind.Pointer;
import io.berth.api.bind.SizeT;
import java.util.ArrayList;
import java.util.List;

/** A compiled module of another package, which does not link to the library, and an error that unwinds by a long jump. */
final class Lua implements Questions {
    interface C {
        Pointer luaL_newstate();

        void luaL_openlibs(Pointer lua);

        int luaL_loadstring(Pointer lua, String code);

        int lua_pcallk(
                Pointer lua,
                int arguments,
                int results,
                int handler,
                @SizeT long context,
                @NullAllowed Pointer continuation);

        String lua_tolstring(Pointer lua, int index, @NullAllowed Pointer length);

        void lua_close(Pointer lua);
    }

    @Override
    public List<?> ask(Lease lease) {
        C c = lease.bind(C.class);
        Pointer lua = c.luaL_newstate();
        c.luaL_openlibs(lua);
        List<String> answers = new ArrayList<>();
        for (String code : List.of(
                "return _VERSION",
                "local p = require 'lpeg' return p.C(p.R'az'^1):match'berth42'",
                "return select(2, pcall(error, 'caught'))")) {
            c.luaL_loadstring(lua, code);
            c.lua_pcallk(lua, 0, 1, 0, 0, null);
            answers.add(c.lua_tolstring(lua, -1, null));
        }
        c.lua_close(lua);
        return answers;
    }
}
