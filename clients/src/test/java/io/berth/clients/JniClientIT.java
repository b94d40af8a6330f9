package io.berth.clients;

import static io.berth.clients.Site.CLIENT;
import static io.berth.clients.Site.SAMPLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.berth.api.dto.BackendDTO;
import io.berth.api.dto.ClientDTO;
import io.berth.clients.sample.Dependent;
import io.berth.clients.sample.JniSample;
import io.berth.fixtures.Fixture;
import io.berth.fixtures.Shell;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.osgi.framework.Bundle;

class JniClientIT {
    private static final String LISTED = "clients = " + CLIENT;
    private static final String STATELESS = "stateless = yes";
    private static final Map<String, String> IMPORTS = Map.of("Import-Package", "org.osgi.framework");
    private static final String MACHINE = ";osname=Linux;processor=" + System.getProperty("os.arch");

    private Site site;

    @BeforeEach
    void start(@TempDir Path directory) throws Exception {
        site = new Site(directory);
    }

    @AfterEach
    void stop() {
        site.close();
        System.clearProperty(JniSample.FILE);
        System.clearProperty(JniSample.DEPENDENCY);
        System.clearProperty(Dependent.JOURNAL);
    }

    private Bundle serve(String... keys) throws Exception {
        site.putSample(1);
        site.declare(SAMPLE, keys);
        return site.start(CLIENT, JniSample.class, IMPORTS, Map.of());
    }

    private static Object ask(Bundle client, String what) {
        return Site.ask(client, JniSample.class, what);
    }

    private static void assertAnswersAs(int version, Bundle client) {
        assertThat(List.of("version", "callBack", "registered", "twice", "sum"))
                .map(what -> ask(client, what))
                .containsExactly(version, version, 100 + version, 42, 171.0);
    }

    @Test
    void badBuildsAreRefusedAndCostTheClientNothing() throws Exception {
        Bundle client = serve(LISTED);
        assertAnswersAs(1, client);
        ClassLoader loader = Site.loaderOf(client);

        Map.of(
                        "-DLACKS_EXPORT", "lacks io.berth.clients.sample.JniSample.twice, which sample.client declares",
                        "-DLACKS_REGISTERED", "lacks io.berth.clients.sample.JniSample.registered",
                        "-DCRASHES", "crashed in JNI_OnLoad, with the classes of sample.client")
                .forEach((flag, cause) -> assertRefused(flag, cause));
        site.reload(SAMPLE);

        assertThat(Site.loaderOf(client)).isSameAs(loader);
        assertAnswersAs(1, client);
    }

    private void assertRefused(String flag, String cause) {
        try {
            site.putSample(2, flag);
        } catch (Exception e) {
            throw new AssertionError(e);
        }
        assertThat(site.status().generation).isOne();
        assertThat(site.status().reason).contains(cause);
    }

    @Test
    void onLoadThatNeedsAnImportIsNotRefusedForCrashingInTheProbe() throws Exception {
        Bundle client = serve(LISTED);
        site.putSample(2, "-DNEEDS_CLASS=\"org/osgi/framework/Version\"");
        assertAnswersAs(2, client);
    }

    @Test
    void upgradeThatFailsOnlyInTheClientIsRolledBack() throws Exception {
        Bundle client = serve(LISTED);
        assertAnswersAs(1, client);
        site.putSample(2, "-DFAILS_IN_A_FRAMEWORK");
        site.reload(SAMPLE);

        assertAnswersAs(1, client);
        assertThat(site.status().reason).contains("was rolled back");
    }

    @Test
    void allClientsStopBeforeAnyStartsOnTheUpgrade() throws Exception {
        site.putSample(1);
        site.declare(SAMPLE, "clients = first; second");
        String activator = Dependent.class.getName().replace('.', '/') + ".class";
        try (InputStream bytes = Dependent.class.getResourceAsStream("/" + activator)) {
            Map<String, byte[]> files = Map.of(activator, bytes.readAllBytes());
            Map<String, String> headers =
                    Map.of("Import-Package", "org.osgi.framework", "Bundle-Activator", Dependent.class.getName());
            site.start("first", JniSample.class, headers, files);
            site.start("second", JniSample.class, headers, files);
        }
        assertThat(site.status().clients).extracting(each -> each.generation).containsExactly(1L, 2L);

        site.putSample(2);
        site.reload(SAMPLE);
        site.runtime.rollback(SAMPLE);

        assertThat(System.getProperty(Dependent.JOURNAL))
                .isEqualTo("start1 start1 stop1 stop1 start2 start2 stop2 stop2 start1 start1 ");
    }

    @Test
    void fileUnderARandomNameIsKnownByItsExportsAndShowsWhatABuildMustHave() throws Exception {
        System.setProperty(
                JniSample.FILE,
                Files.write(site.root.resolve("tmp4711.bin"), site.build(7)).toString());
        Bundle client = serve(LISTED);
        assertAnswersAs(1, client);

        client.uninstall();
        site.declare(SAMPLE, "library = other", LISTED);
        site.put(SAMPLE, "libother.so", site.build(2, "-DLACKS_EXPORT"));
        client = site.start(CLIENT, JniSample.class, IMPORTS, Map.of());
        assertAnswersAs(7, client);
        assertThat(site.status().reason).contains("lacks io.berth.clients.sample.JniSample.twice");
        assertThat(site.status().clients.get(0).state).isEqualTo(ClientDTO.State.UNMANAGED);
    }

    @Test
    void libraryThatTheJniLibraryLinksToIsLeftToTheClient() throws Exception {
        Path dependency = Fixture.compile(
                "dependency.c",
                "int dependency(void) { return 9; }",
                site.root.resolve("own/libsample.so"),
                "-Wl,-soname,libsample.so");
        byte[] glue = site.build(0, "-DDEPENDS", "-L" + dependency.getParent(), "-lsample");
        site.put(SAMPLE, "libsample.so", Files.readAllBytes(dependency));
        site.declare(SAMPLE, LISTED);
        System.setProperty(JniSample.DEPENDENCY, dependency.toString());
        System.setProperty(
                JniSample.FILE,
                Files.write(site.root.resolve("libglue.so"), glue).toString());

        assertAnswersAs(9, site.start(CLIENT, JniSample.class, IMPORTS, Map.of()));
        assertThat(site.status().clients.get(0).state).isEqualTo(ClientDTO.State.UNMANAGED);
    }

    @Test
    void fileUnderARandomNameIsKnownByItsSoname() throws Exception {
        Path own = Fixture.answering(7, site.root.resolve("tmp4711.bin"), "-Wl,-soname,libsample.so.3");
        System.setProperty(JniSample.FILE, own.toString());
        assertAnswersAs(1, serve(LISTED));
    }

    @Test
    void carriedLibraryFindsItsDependencyAndStandsInForABuildThatLacksAMethod() throws Exception {
        Path dependency = Fixture.compile(
                "dependency.c", "int dependency(void) { return 9; }", site.root.resolve("own/libdependency.so"));
        Map<String, byte[]> files = Map.of(
                "natives/libdependency.so", Files.readAllBytes(dependency),
                "natives/libsample.so", site.build(0, "-DDEPENDS", "-L" + dependency.getParent(), "-ldependency"));
        site.putSample(2, "-DLACKS_EXPORT");
        site.declare(SAMPLE, LISTED);
        assertThat(site.status().reason).isNull();

        Bundle client = site.start(
                CLIENT,
                JniSample.class,
                Map.of("Bundle-NativeCode", "natives/libdependency.so;natives/libsample.so" + MACHINE),
                files);

        assertAnswersAs(9, client);
        assertThat(site.status().fallback).isTrue();
        assertThatThrownBy(() -> site.runtime.rollback(SAMPLE)).hasMessageContaining("lacks");
    }

    @Test
    void updateOfAClientBringsItsOwnNewLibrary() throws Exception {
        site.declare(SAMPLE, LISTED);
        Map<String, String> headers = Map.of("Bundle-NativeCode", "libsample.so" + MACHINE);
        Bundle client = site.start(CLIENT, JniSample.class, headers, Map.of("libsample.so", site.build(1)));
        assertAnswersAs(1, client);

        client.update(Site.jar(CLIENT, JniSample.class, headers, Map.of("libsample.so", site.build(2))));
        site.refresh(client);

        assertAnswersAs(2, client);
        assertThat(site.status().clients.get(0).state).isEqualTo(ClientDTO.State.CURRENT);
        site.awaitOnlyTheActive(SAMPLE, "libsample.so");
    }

    @Test
    void clientThatLoadedBeforeBerthStartedIsReportedAndCuredByAReload() throws Exception {
        site.putSample(1);
        site.declare(SAMPLE, "library = sample");
        assertThat(site.status().notice).contains("no client: it is a JNI library", "'clients'");
        site.declare(SAMPLE, LISTED + ", absent.bundle");
        assertThat(site.status().notice).contains("no installed bundle has the symbolic name sample.client or absent");
        site.bundle("io.berth.clients").stop();
        Bundle client = site.start(
                CLIENT,
                JniSample.class,
                Map.of("Bundle-NativeCode", "libsample.so" + MACHINE),
                Map.of("libsample.so", site.build(7)));
        assertAnswersAs(7, client);

        site.bundle("io.berth.clients").start();
        assertThat(site.status().notice).contains("before Berth had started", "run berth:reload sample");
        assertThat(site.status().clients.get(1).detail).isEqualTo("is not installed");

        site.reload(SAMPLE);
        assertAnswersAs(1, client);
    }

    @Test
    void missingOrRefusedLibraryFailsTheLoadWithBerthsReason() throws Exception {
        site.declare(SAMPLE, LISTED);
        Bundle client = site.start(CLIENT, JniSample.class, IMPORTS, Map.of());
        assertThatThrownBy(() -> ask(client, "version"))
                .isInstanceOf(UnsatisfiedLinkError.class)
                .hasMessageContaining("backend sample was not active: not found");

        site.putSample(2, "-DCRASHES");
        site.refresh(client);
        System.setProperty(
                JniSample.FILE, site.root.resolve("prefix/lib/libsample.so").toString());
        assertThatThrownBy(() -> ask(client, "version"))
                .isInstanceOf(UnsatisfiedLinkError.class)
                .hasMessageContaining("crashed in JNI_OnLoad");
    }

    @Test
    void libraryThatWouldGetAProcessStaysInTheJvmForItsClients() throws Exception {
        site.putSample(1, "-Wl,-z,execstack");
        site.declare(SAMPLE, "library = sample");
        assertThat(site.status().isolation).isEqualTo("process");

        site.declare(SAMPLE, LISTED);
        assertAnswersAs(1, site.start(CLIENT, JniSample.class, IMPORTS, Map.of()));
        assertThat(site.status().isolation).isEqualTo("none");
    }

    @Test
    void upgradeThatWouldBringASecondOpenMpRuntimeIsHeld() throws Exception {
        Path system =
                Path.of(Shell.sh(site.root, "cc -print-file-name=libgomp.so.1").strip());
        Files.copy(system, site.root.resolve("prefix/lib/libgomp.so.1"));
        String[] flags = {"-Wl,--no-as-needed,-rpath,$ORIGIN", "-lgomp"};
        site.putSample(1, flags);
        site.declare(SAMPLE, LISTED);
        Bundle client = site.start(CLIENT, JniSample.class, IMPORTS, Map.of());
        assertAnswersAs(1, client);

        site.putSample(2, flags);
        site.reload(SAMPLE);

        assertThat(site.status().reason).contains("needs the OpenMP runtime", "would then have two");
        assertAnswersAs(1, client);
    }

    @Test
    void clientKeepsItsLibraryThroughAWithdrawalAndAStopOfBerth() throws Exception {
        Bundle client = serve(LISTED, "unload = always");
        assertAnswersAs(1, client);

        Files.delete(site.root.resolve("prefix/lib/libsample.so"));
        await().atMost(Site.LIMIT).until(() -> site.status().state != BackendDTO.State.ACTIVE);
        assertThat(site.status().notice).contains("keeps generation 1, which has been withdrawn");
        assertAnswersAs(1, client);

        site.bundle("io.berth.clients").stop();
        assertThat(site.status().notice).contains("feature:install berth-clients");
        site.bundle("io.berth.impl").stop();
        System.gc();
        assertAnswersAs(1, client);
    }

    @Test
    void statelessSwapKeepsTheOldCopyUntilItsLastCallHasReturned() throws Exception {
        Bundle client = serve(LISTED, STATELESS);
        assertAnswersAs(1, client);
        CompletableFuture<Void> inside = new CompletableFuture<>();
        CompletableFuture<Void> mayReturn = new CompletableFuture<>();
        AtomicInteger depth = new AtomicInteger();
        Runnable descend = new Runnable() {
            @Override
            public void run() {
                if (depth.incrementAndGet() < 40) {
                    assertThat(Site.ask(client, JniSample.class, "callBack", this))
                            .isEqualTo(1);
                } else {
                    inside.complete(null);
                    mayReturn.join();
                }
            }
        };
        CompletableFuture<Void> call = CompletableFuture.runAsync(descend);
        inside.join();

        site.putSample(2);
        site.putSample(3);
        assertAnswersAs(3, client);
        await().atMost(Site.LIMIT).until(() -> site.mapped("libsample.so").size() == 2);
        assertThat(site.status().generations)
                .anyMatch(each -> each.number == 1 && each.mapped && each.keptBecause == null);

        mayReturn.complete(null);
        call.join();
        site.awaitOnlyTheActive(SAMPLE, "libsample.so");
        // The JNI_OnUnload of the old copies has called UnregisterNatives.
        assertAnswersAs(3, client);

        site.putSample(4, "-DFAILS_IN_A_FRAMEWORK");
        assertAnswersAs(3, client);
        assertThat(site.status().clients.get(0).state).isEqualTo(ClientDTO.State.CURRENT);
    }
}
