package io.berth.itest;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.BackendRuntime;
import io.berth.fixtures.Fixture;
import io.berth.fixtures.Traffic;
import io.berth.itest.bundles.DeclaringComponent;
import io.berth.itest.bundles.DemoBackend;
import io.berth.itest.bundles.LazyBackend;
import io.berth.itest.rig.BundleJar;
import io.berth.itest.rig.InFramework;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import org.junit.Test;
import org.osgi.framework.Bundle;

/** Bundles that bring their own libraries. */
public class CarriedLibrariesIT extends InFramework {
    private static final boolean ON_X86 = System.getProperty("os.arch").equals("amd64");
    private static final String HERE = "native/linux-" + (ON_X86 ? "x86-64" : System.getProperty("os.arch")) + "/";
    private static final List<String> ELSEWHERE = List.of(
            "native/linux-" + (ON_X86 ? "aarch64" : "x86-64") + "/libdemo.so",
            "native/freebsd-x86-64/libdemo.so",
            "native/darwin-aarch64/libdemo.dylib",
            "native/windows-x86-64/demo.dll");

    @Test
    public void updatingABundleWithACapabilitySwapsUnderLoad() throws Exception {
        Bundle carrier = updateUnderLoad(DemoBackend.class);
        IntSupplier consumer = service(IntSupplier.class);

        carrier.stop();

        awaitLoss(consumer);
    }

    @Test
    public void updatingABundleWithADeclaringComponentSwapsUnderLoad() throws Exception {
        Bundle carrier = updateUnderLoad(DeclaringComponent.class);
        IntSupplier consumer = service(IntSupplier.class);

        carrier.stop();

        awaitLoss(consumer);
    }

    @Test
    public void uninstallingAnActiveBundleWithdrawsWhatItsComponentDeclared() throws Exception {
        configure(Map.of("grace", "100ms"));
        settle();
        Bundle carrier = start(carrying(DeclaringComponent.class, 1));
        startConsumer();
        IntSupplier consumer = awaitAnswer(1);

        carrier.uninstall();

        awaitLoss(consumer);
    }

    @Test
    public void updateThatDeclaresNothingWithdraws() throws Exception {
        Bundle carrier = start(carrying(DemoBackend.class, 1));
        startConsumer();
        IntSupplier consumer = awaitAnswer(1);

        carrier.update(new BundleJar("DemoBackend").open());

        awaitLoss(consumer);
    }

    @Test
    public void burstOfUpdatesEndsOnTheLast() throws Exception {
        List<BundleJar> versions = List.of(carrying(DemoBackend.class, 1), carrying(DemoBackend.class, 2));
        Bundle carrier = start(versions.get(0));
        startConsumer();
        awaitAnswer(1);

        for (int i = 0; i < 40; i++) {
            carrier.update(versions.get(i % 2).open());
            refresh(carrier);
        }
        carrier.update(carrying(DemoBackend.class, 3).open());

        awaitAnswer(3);
        assertThat(unregistered).isEmpty();
    }

    @Test
    public void lazyBackendIsMappedByAComponentsConstructor() throws Exception {
        start(carrying(LazyBackend.class, 1));
        settle();
        BackendRuntime runtime = service(BackendRuntime.class);
        assertThat(runtime.status("demo").generations).singleElement().matches(generation -> !generation.mapped);

        Bundle consumer = startConsumer();

        assertThat(journal).containsExactly("activated with 1");
        assertThat(runtime.status("demo").generations).singleElement().matches(generation -> generation.mapped);

        // Now the constructor runs inside the registration of the service, on Berth's thread.
        berth.stop();
        berth.start();
        awaitAnswer(1);
        consumer.stop();
        assertThat(journal).hasSize(4).endsWith("activated with 1", "deactivated with 1");
    }

    private Bundle updateUnderLoad(Class<?> declaring) throws Exception {
        Bundle carrier = start(carrying(declaring, 1));
        startConsumer();
        IntSupplier consumer = awaitAnswer(1);
        assertThat(service(BackendRuntime.class).status("demo").candidates).hasSize(1);

        try (Traffic traffic =
                Traffic.start(2, () -> assertThat(consumer.getAsInt()).isBetween(1, 3))) {
            for (int answer = 2; answer <= 3; answer++) {
                carrier.update(carrying(declaring, answer).open());
                refresh(carrier);
                awaitAnswer(answer);
            }
        }

        assertThat(unregistered).isEmpty();
        assertThat(journal).containsExactly("activated with 1");
        return carrier;
    }

    /** The answer lies in a dependency, whose SONAME is the same in every version. */
    private BundleJar carrying(Class<?> declaring, int answer) throws IOException {
        Path built = Files.createTempDirectory(work, "build");
        Path dependency = Fixture.compile(
                "part.c",
                "int part(void) { return " + answer + "; }",
                built.resolve("libpart.so.1"),
                "-Wl,-soname,libpart.so.1");
        Path library = Fixture.compile(
                "whole.c",
                "int part(void); int answer(void) { return part(); }",
                built.resolve("libdemo.so"),
                dependency.toString());
        BundleJar jar =
                BundleJar.of(declaring).file(HERE + "libdemo.so", library).file(HERE + "libpart.so.1", dependency);
        Path foreign = Files.writeString(built.resolve("foreign"), "for another platform");
        for (String path : ELSEWHERE) {
            jar.file(path, foreign);
        }
        return jar;
    }
}
