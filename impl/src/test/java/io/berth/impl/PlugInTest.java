package io.berth.impl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.BackendCrashedException;
import io.berth.api.StalePointerException;
import io.berth.api.adapter.Adapter;
import io.berth.api.adapter.Kernel;
import io.berth.api.adapter.LibraryFile;
import io.berth.api.adapter.LoadedLibrary;
import io.berth.api.adapter.Request;
import io.berth.api.adapter.Role;
import io.berth.api.adapter.Session;
import io.berth.api.bind.NullAllowed;
import io.berth.api.bind.Pointer;
import io.berth.api.dto.BackendDTO;
import io.berth.api.op.Argument;
import io.berth.api.op.Catalogue;
import io.berth.api.op.DataType;
import io.berth.api.op.Op;
import io.berth.api.op.OpSpec;
import io.berth.fixtures.Fixture;
import io.berth.fixtures.Traffic;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Adapters that come later, plug-ins, and libraries that load only once. */
class PlugInTest {
    private static final String PARENT = """
            static int total;
            int is_parent(void) { return VERSION; }
            int enrol(int value) { return total += value; }
            """;
    private static final String PLUG_IN = """
            int is_parent(void);
            int is_plug_in(void) { return 100 * is_parent() + VERSION; }
            """;

    interface Parent {
        int is_parent();

        int enrol(int value);
    }

    interface PlugIn {
        int is_plug_in();
    }

    /** Gives each library one op, "version". */
    private record Versions(boolean once) implements Adapter {
        @Override
        public String abi() {
            // What a process has loaded once outlives a test.
            return "versions" + System.identityHashCode(this);
        }

        @Override
        public Optional<Role> recognise(LibraryFile file) {
            if (file.functions().contains("is_plug_in")) {
                return Optional.of(new Role("base", once));
            }
            return file.exports("is_parent") ? Optional.of(new Role(null, once)) : Optional.empty();
        }

        @Override
        public Session open(LoadedLibrary library) {
            Supplier<Integer> version = library.host().isPresent()
                    ? library.lease().bind(PlugIn.class)::is_plug_in
                    : library.lease().bind(Parent.class)::is_parent;
            Argument number = new Argument("number", "", DataType.STRING, null, false, null, "");
            OpSpec op = new OpSpec("version", "", List.of(), List.of(number), List.of(), null, null);
            return new Session() {
                @Override
                public Catalogue catalogue() {
                    return new Catalogue(library.name(), abi(), "", 1, List.of(), List.of(op));
                }

                @Override
                public Kernel prepare(Request request) {
                    return call -> call.addOutput(DataType.STRING, new long[0]).strings()[0] =
                            version.get().toString().getBytes(StandardCharsets.UTF_8);
                }

                @Override
                public void close() {}
            };
        }
    }

    @AutoClose
    private final Rig rig = new Rig("grace", "0ms");

    private BackendDTO put(String name, String source, int version) {
        Fixture.compile("a.c", source, rig.dropIn(name), "-DVERSION=" + version);
        return rig.settled(name);
    }

    private static int version(Op op) {
        return Integer.parseInt(op.call().toStrings()[0]);
    }

    @Test
    void adapterThatComesLaterPicksUpWhatIsThereAndItsGoingLeavesAPlainLibrary() {
        put("base", PARENT, 1);
        assertThat(rig.properties.get("base")).doesNotContainKey("berth.ops");
        Versions adapter = new Versions(false);

        rig.adapters().put(adapter, 0);
        assertThat(rig.provider("base").catalogue().op("version")).isPresent();
        rig.adapters().remove(adapter);

        assertThat(rig.provider("base").catalogue().ops()).isEmpty();
        assertThat(rig.events).containsExactly("registered base", "modified base", "modified base");
    }

    @Test
    void plugInIsCheckedAfterItsParent() {
        rig.adapters().put(new Versions(false), 0);
        rig.declare("extra", Map.of("check", List.of("'int is_plug_in()' => 101", "version => \"101\"")));
        put("base", PARENT, 1);

        assertThat(put("extra", PLUG_IN, 1).reason).isNull();
        assertThat(put("extra", PLUG_IN, 2).reason).contains("gave 102, expected 101");
        assertThat(version(rig.provider("extra").op("version"))).isEqualTo(101);
    }

    @Test
    void plugInWaitsForItsParentFollowsItsSwapsAndGoesWithIt() throws InterruptedException {
        rig.adapters().put(new Versions(false), 0);
        assertThat(put("extra", PLUG_IN, 1).reason).endsWith("is a plug-in that waits for the backend base");
        put("base", PARENT, 1);
        Op op = rig.provider("extra").op("version");

        try (Traffic traffic = Traffic.start(2, () -> assertThat(version(op)).isIn(101, 102, 202))) {
            put("extra", PLUG_IN, 2);
            put("base", PARENT, 2);
            rig.settled("extra");
        }
        assertThat(version(op)).isEqualTo(202);
        rig.retired("base", 1);
        rig.sh("rm prefix/lib/berth/libbase.so");

        Rig.await("the plug-in to go").until(() -> rig.events.contains("unregistered extra"));
    }

    @Test
    void pointerOfAParentDoesNotReachThePlugInOfItsNextGeneration() {
        interface Pointers {
            Pointer same(@NullAllowed Pointer pointer);
        }
        String same = "void *same(void *pointer) { return pointer; }";
        rig.adapters().put(new Versions(false), 0);
        put("base", PARENT + same, 1);
        put("extra", PLUG_IN + same, 1);
        Pointer old = rig.provider("base").acquire().openScope().allocate(8);
        assertThat(rig.provider("extra").acquire().bind(Pointers.class).same(old))
                .isEqualTo(old);

        put("base", PARENT + same, 2);

        Pointers newer = rig.provider("extra").acquire().bind(Pointers.class);
        assertThatThrownBy(() -> newer.same(old)).isInstanceOf(StalePointerException.class);
    }

    @Test
    void finiOfWhatLoadsOnlyOnceWaitsForItsLastGeneration() throws InterruptedException {
        rig.adapters().put(new Versions(true), 0);
        rig.declare("base", Map.of("init", "setup", "fini", "teardown", "isolation", "none"));
        put("base", PARENT + SharedMappingsTest.LIFE, 1);
        SharedMappingsTest.Life life = rig.provider("base").bind(SharedMappingsTest.Life.class);

        rig.runtime.renew("base");
        rig.retired("base", 1);
        assertThat(life.state()).as("started once, and up").isEqualTo(11);

        rig.sh("mv prefix/lib/berth/libbase.so .");
        rig.retired("base", 2);
        rig.declare("base", Map.of("isolation", "none"));
        rig.sh("mv libbase.so prefix/lib/berth");
        assertThat(rig.provider("base").bind(SharedMappingsTest.Life.class).state())
                .as("started once, and down")
                .isEqualTo(10);
    }

    @Test
    void whatLoadsOnlyOnceIsHeldBackAndIsOpenedAgainByALaterRuntime() throws InterruptedException {
        Versions adapter = new Versions(true);
        rig.sh("echo 'isolation = none' > prefix/lib/berth/base.properties");
        try (Rig earlier = new Rig("prefixes", rig.prefix.toString())) {
            rig.configure("prefixes", "/nowhere");
            earlier.adapters().put(adapter, 0);
            put("base", PARENT, 1);
            put("extra", PLUG_IN, 1);
            earlier.provider("base").bind(Parent.class).enrol(40);
            earlier.provider("extra");
        }
        rig.adapters().put(adapter, 0);
        rig.configure("prefixes", rig.prefix.toString());

        assertThat(rig.provider("base").bind(Parent.class).enrol(2)).isEqualTo(42);
        assertThat(version(rig.provider("extra").op("version"))).isEqualTo(101);
        assertThat(put("extra", PLUG_IN, 2).reason)
                .contains("waits for a restart or for isolation=process", "the op version");
        assertThat(put("base", PARENT, 2).reason).contains("waits for a restart or for isolation=process");
        assertThat(version(rig.provider("extra").op("version"))).isEqualTo(101);
    }

    @Test
    void adapterWhoseProcessHasDiedWaitsForNoRestart() {
        rig.declare("base", Map.of("isolation", "process", "restart.wait", "10m"));
        Versions versions = new Versions(false);
        rig.adapters()
                .put(
                        new Adapter() {
                            @Override
                            public String abi() {
                                return versions.abi();
                            }

                            @Override
                            public Optional<Role> recognise(LibraryFile file) {
                                return versions.recognise(file);
                            }

                            @Override
                            public Session open(LoadedLibrary library) {
                                assertThatThrownBy(() -> library.copy(0, 8, 8))
                                        .isInstanceOf(BackendCrashedException.class);
                                return versions.open(library);
                            }
                        },
                        0);

        assertThat(put("base", PARENT, 1).reason).contains("crashed (SIGSEGV) while loading");
    }

    @Test
    void isolatedParentGetsANewProcessWhenAPlugInChangesAndPlugInsComeBackAfterACrash() throws InterruptedException {
        rig.adapters().put(new Versions(true), 0);
        rig.declare("base", Map.of("restart.wait", "60s"));
        put("base", PARENT, 1);
        put("extra", PLUG_IN, 1);
        Op op = rig.provider("extra").op("version");

        try (Traffic traffic = Traffic.start(2, () -> assertThat(version(op)).isIn(101, 102, 202))) {
            assertThat(put("extra", PLUG_IN, 2).reason).isNull();
            assertThat(version(op)).isEqualTo(102);
            put("base", PARENT, 2);
            rig.settled("extra");
        }
        long process = rig.settled("extra").generations.get(0).process;
        assertThat(rig.settled("base").generations.get(0).process).isEqualTo(process);
        ProcessHandle.of(process).orElseThrow().destroyForcibly();

        Rig.await("the crash").until(() -> rig.runtime.status("base").crashes == 1);
        assertThat(version(op)).isEqualTo(202);
    }
}
