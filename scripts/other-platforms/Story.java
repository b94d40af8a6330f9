package story;

import io.berth.api.BackendProvider;
import io.berth.api.BackendRuntime;
import io.berth.api.Lease;
import io.berth.api.MissingSymbolException;
import io.berth.api.bind.CLong;
import io.berth.api.dto.BackendDTO;
import io.berth.api.dto.GenerationDTO;
import io.berth.fixtures.Traffic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;

/** Loads, calls and swaps a backend inside {@code berth run}, from the builds that {@code other-platforms.sh} made. */
public final class Story implements BundleActivator {
    private static final Duration LIMIT = Duration.ofMinutes(2);
    private static final String NAME = "demo";

    record Mixed(long whole, double fraction) {}

    interface Step {
        int apply(int value);
    }

    interface Demo {
        int answer();

        int apply(Step step, int value);

        @CLong
        long negate(@CLong long value);

        String tail(String text);

        void scale(double[] values, int count, float factor);

        Mixed add(double a, int b, int c, int d, int e, int f, Mixed m);

        double sum(int count, Object... values);
    }

    interface Carried {
        int answer();
    }

    interface Opener {
        int open_library(String path);
    }

    interface Variable {
        int a_variable();
    }

    private final Path builds = Path.of(System.getenv("BUILDS"));
    private final Path prefix = Path.of(System.getenv("BERTH_PATH"));
    private final Path library = prefix.resolve("lib").resolve(System.mapLibraryName(NAME));
    private final Path dependency = library.resolveSibling(System.mapLibraryName("dep"));
    private BackendRuntime runtime;
    private Demo demo;
    private int passed;

    @Override
    public void start(BundleContext context) {
        new Thread(() -> tellAndStop(context), "story").start();
    }

    @Override
    public void stop(BundleContext context) {}

    private void tellAndStop(BundleContext context) {
        try {
            runtime = context.getService(context.getServiceReference(BackendRuntime.class));
            tell();
            System.out.println(passed + " passed, 0 failed");
        } catch (Exception | Error e) {
            e.printStackTrace();
            System.out.println(passed + " passed, 1 failed");
        }
        try {
            context.getBundle(0).stop();
        } catch (BundleException e) {
            throw new IllegalStateException(e);
        }
    }

    private void tell() throws Exception {
        System.out.println("on " + System.getProperty("os.name") + " " + System.getProperty("os.arch") + ", Java "
                + Runtime.version());
        Files.createDirectories(prefix.resolve("lib/berth"));
        install("dep-10", dependency);
        install("demo-1", library);
        Files.writeString(prefix.resolve("lib/berth/demo.properties"), "library = libdemo.so\r\ninit = start\r\n");
        BackendProvider provider = runtime.await(NAME, LIMIT);
        demo = provider.bind(Demo.class);
        check("loads with its dependency, and runs init", 11, demo.answer());
        Carried carried = runtime.await("carried", LIMIT).bind(Carried.class);
        check("a library that the bundle carries", 7, carried.answer());
        callEachWay();
        callRandomSignatures();
        refuseAVariable(provider);

        AtomicLong calls = new AtomicLong();
        try (Traffic traffic = Traffic.start(2, () -> calls.addAndGet(requireSound(demo.answer())))) {
            swap();
            refuseBrokenUpgrades();
            install("demo-1", library);
            awaitAnswer("recovers", 21);
        }
        check("no failed call among " + calls + " during all that", true, calls.get() > 0);
        upgradeOneThatOpensLibraries(provider);
    }

    private void callRandomSignatures() throws Exception {
        check("the JNI stub is loaded", true, System.getProperties().stringPropertyNames().stream()
                .anyMatch(name -> name.startsWith("io.berth.jni.")));
        install("calls", prefix.resolve("lib/berth").resolve(System.mapLibraryName("calls")));
        calls.Calls random = runtime.await("calls", LIMIT).bind(calls.Calls.class);
        check("random signatures agree with the C compiler", List.of(), random.disagreements());
    }

    private void upgradeOneThatOpensLibraries(BackendProvider provider) throws Exception {
        Path opened = library.resolveSibling(System.mapLibraryName("opened"));
        install("dep-10", opened);
        install("demo-opens", library);
        awaitAnswer("swaps to a build that opens a library by itself", 26);
        check("it opens one of its prefix", 1, open(provider, opened));
        if (System.getProperty("os.name").startsWith("Windows")) {
            install("demo-1", library);
            awaitRefusal("waits for a restart");
            return;
        }
        await("moves to a process of its own", () -> "process".equals(status().isolation));
        callEachWay();
        check("it opens that one there too", 1, open(provider, opened));
        install("demo-1", library);
        awaitAnswer("is upgraded all the same", 21);
    }

    /** A binding on the provider would refuse the next build, which lacks this function. */
    private static int open(BackendProvider provider, Path library) {
        try (Lease lease = provider.acquire()) {
            return lease.bind(Opener.class).open_library(library.toString());
        }
    }

    private static int requireSound(int answer) {
        if (answer != 11 && answer != 12 && answer != 21 && answer != 22) {
            throw new AssertionError("no version answers " + answer);
        }
        return 1;
    }

    private void callEachWay() {
        double[] values = {1, 2};
        demo.scale(values, 2, 1.5f);
        check("arrays and floats", "[1.5, 3.0]", Arrays.toString(values));
        check("strings", "\u00e9\u5e93", demo.tail("x\u00e9\u5e93"));
        check("C's long", 5L, demo.negate(-5));
        check("callbacks", 42, demo.apply(value -> value * 2, 21));
        check("structs by value", new Mixed(115, 0.75), demo.add(0.5, 1, 2, 3, 4, 5, new Mixed(100, 0.25)));
        check("variadic calls", 15.5, demo.sum(5, 1.0, 2.0, 3.0, 4.0, 5.5));
    }

    /** An emulator hides which memory of a host is code, so this is asked only of the JVM's copy. */
    private void refuseAVariable(BackendProvider provider) {
        boolean refused = false;
        try {
            provider.bind(Variable.class);
        } catch (MissingSymbolException e) {
            refused = true;
        }
        check("a variable is no function", true, refused);
    }

    private void swap() throws Exception {
        Files.write(library, Files.readAllBytes(builds.resolve("demo-2")));
        awaitAnswer("swaps when the loaded file is overwritten", 12);
        install("dep-20", dependency);
        awaitAnswer("swaps when only its dependency changes", 22);
        await("unmaps old generations", () -> status().generations.stream()
                .allMatch(each -> each.mapped == (each.state == GenerationDTO.State.ACTIVE)));
        runtime.rollback(NAME);
        check("rolls back", 12, demo.answer());
        runtime.reload(NAME);
        awaitAnswer("reloads", 22);
    }

    private void refuseBrokenUpgrades() throws Exception {
        byte[] whole = Files.readAllBytes(builds.resolve("demo-1"));
        Files.write(library, Arrays.copyOf(whole, whole.length / 2));
        awaitRefusal("is cut short");
        install("demo-foreign", library);
        awaitRefusal("is a Linux library|is built for");
        install("demo-crash", library);
        awaitRefusal("crashed .*while loading");
        install("demo-exit", library);
        awaitRefusal("called exit\\(7\\) while loading");
        install("demo-start", library);
        awaitRefusal("crashed .* in its init function");
        Path open = Files.copy(builds.resolve("demo-2"), library.resolveSibling("open"));
        letAnyoneWrite(open);
        Files.move(open, library, StandardCopyOption.ATOMIC_MOVE);
        awaitRefusal("is not trusted");
    }

    private static void letAnyoneWrite(Path file) throws IOException {
        AclFileAttributeView acl = Files.getFileAttributeView(file, AclFileAttributeView.class);
        if (acl == null) {
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxrwxrwx"));
            return;
        }
        acl.setAcl(List.of(AclEntry.newBuilder()
                .setType(AclEntryType.ALLOW)
                .setPrincipal(file.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("Everyone"))
                .setPermissions(AclEntryPermission.values())
                .build()));
    }

    private void awaitRefusal(String reason) throws InterruptedException {
        await("refuses: " + reason, () -> String.valueOf(status().reason).matches("(?s).*(" + reason + ").*"));
    }

    private void install(String build, Path file) throws IOException {
        Files.copy(builds.resolve(build), file, StandardCopyOption.REPLACE_EXISTING);
    }

    private BackendDTO status() {
        return runtime.status(NAME);
    }

    private void awaitAnswer(String what, int answer) throws InterruptedException {
        await(what, () -> demo.answer() == answer);
    }

    private void await(String what, BooleanSupplier condition) throws InterruptedException {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > LIMIT.toNanos()) {
                throw new AssertionError(what + ": not after " + LIMIT + "; " + status().reason);
            }
            runtime.awaitSettled(NAME, LIMIT);
        }
        pass(what);
    }

    private void check(String what, Object expected, Object actual) {
        if (!expected.equals(actual)) {
            throw new AssertionError(what + ": " + actual + " in place of " + expected);
        }
        pass(what);
    }

    private void pass(String what) {
        passed++;
        System.out.println("ok " + what);
    }
}
