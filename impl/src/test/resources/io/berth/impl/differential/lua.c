/* Asks what Lua.java asks. */
#include <lua5.4/lauxlib.h>
#include <lua5.4/lualib.h>
#include <stdio.h>

int main(void) {
    lua_State *lua = luaL_newstate();
    luaL_openlibs(lua);
    const char *code[] = {"return _VERSION", "local p = require 'lpeg' return p.C(p.R'az'^1):match'berth42'",
                          "return select(2, pcall(error, 'caught'))"};
    for (int i = 0; i < 3; i++) {
        if (luaL_dostring(lua, code[i])) return 1;
        puts(lua_tostring(lua, -1));
    }
}
