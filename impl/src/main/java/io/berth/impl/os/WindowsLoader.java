package io.berth.impl.os;

import static io.berth.impl.os.Win32.KERNEL;

import com.sun.jna.Native;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Windows' loader. It looks a symbol up in one module only, so a stub here is a text file that lists the modules in the
 * order of lookup: a copy by its name beside the stub, and a common library by its absolute path.
 */
public final class WindowsLoader implements Loader {
    static final WindowsLoader INSTANCE = new WindowsLoader();

    private static final int LOAD_WITH_ALTERED_SEARCH_PATH = 8;
    private static final int NO_DIALOGS = 0x8001;
    private static final int ERROR_NOACCESS = 998;
    private static final int ERROR_DLL_INIT_FAILED = 1114;
    private static final int MAX_PATH = 260;
    private static final int MAX_PATH_CHARS = 32_768;
    private static final int MAX_MODULES = 16_384;
    private static final int REGION_BYTES = 48;
    private static final int PAGE_EXECUTE_ANY = 0xf0;

    private final AtomicLong serial = new AtomicLong();
    private final Map<Long, List<Long>> scopes = new ConcurrentHashMap<>();

    private WindowsLoader() {}

    @Override
    public long open(String stub) throws Libc.LoaderError {
        List<Path> listed;
        try {
            listed = Files.readAllLines(Path.of(stub)).stream().map(Path::of).toList();
        } catch (IOException e) {
            throw new Libc.LoaderError(e.toString());
        }
        // A dialog would wait for a click that never comes. The thread is the loader's own.
        KERNEL.call("SetThreadErrorMode", NO_DIALOGS, 0L);
        Map<Path, Long> modules = new HashMap<>();
        // Common ones first: the copies import them by name alone.
        for (Path entry : listed.stream()
                .sorted(Comparator.comparing(each -> !each.isAbsolute()))
                .toList()) {
            String path = Path.of(stub).resolveSibling(entry).toString();
            byte[] spelled = path.length() < MAX_PATH ? Win32.wide(path) : Win32.widePath(path);
            long module = KERNEL.call("LoadLibraryExW", spelled, 0L, LOAD_WITH_ALTERED_SEARCH_PATH);
            if (module == 0) {
                int code = Native.getLastError();
                String error = Win32.lastError();
                modules.values().forEach(WindowsLoader::free);
                throw new Libc.LoaderError(error, code == ERROR_NOACCESS || code == ERROR_DLL_INIT_FAILED);
            }
            modules.put(entry, module);
        }
        long handle = serial.incrementAndGet();
        scopes.put(handle, listed.stream().map(modules::get).toList());
        return handle;
    }

    @Override
    public long symbol(long handle, String name) {
        return scopes.getOrDefault(handle, List.of()).stream()
                .mapToLong(module ->
                        name.indexOf('\0') >= 0 ? 0 : KERNEL.call("GetProcAddress", module, Libc.terminated(name)))
                .filter(address -> address != 0)
                .findFirst()
                .orElse(0);
    }

    @Override
    public void close(long handle) {
        Objects.requireNonNull(scopes.remove(handle)).forEach(WindowsLoader::free);
    }

    private static void free(long module) {
        KERNEL.call("FreeLibrary", module);
    }

    @Override
    public boolean isLoaded(String name) {
        return KERNEL.call("GetModuleHandleW", (Object) Win32.wide(name)) != 0;
    }

    /** A module's handle is its address. No two copies have one path, so its hash serves as an inode. */
    static Mappings mappings() {
        ByteBuffer modules = Win32.struct(MAX_MODULES * Long.BYTES);
        ByteBuffer used = Win32.struct(Integer.BYTES);
        KERNEL.call("K32EnumProcessModules", Win32.THIS_PROCESS, modules, modules.capacity(), used);
        modules.limit(Math.min(modules.capacity(), used.getInt()));
        List<Mappings.Region> regions = new ArrayList<>();
        byte[] name = new byte[MAX_PATH_CHARS * Character.BYTES];
        ByteBuffer region = Win32.struct(REGION_BYTES);
        while (modules.hasRemaining()) {
            long module = modules.getLong();
            String file = Win32.text(name, KERNEL.callInt("GetModuleFileNameW", module, name, MAX_PATH_CHARS))
                    .replace("\\\\?\\UNC", "\\")
                    .replace("\\\\?\\", "");
            long start = module;
            while (KERNEL.call("VirtualQuery", start, region, (long) REGION_BYTES) != 0
                    && region.getLong(8) == module) {
                long end = start + region.getLong(24);
                boolean executable = (region.getInt(36) & PAGE_EXECUTE_ANY) != 0;
                regions.add(new Mappings.Region(start, end, start - module, file.hashCode(), executable, file));
                start = end;
            }
        }
        regions.sort(Comparator.comparingLong(Mappings.Region::start));
        return new Mappings(regions);
    }
}
