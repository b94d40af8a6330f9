package io.berth.impl.differential;

import static io.berth.impl.Rig.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.BackendProvider;
import io.berth.api.Lease;
import io.berth.api.dto.BackendDTO;
import io.berth.api.dto.GenerationDTO;
import io.berth.fixtures.Shell;
import io.berth.fixtures.Traffic;
import io.berth.impl.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One library that Berth serves as a drop-in, held to the answers of a C program that is linked to it.
 *
 * <p>Its first release is the installed file. The second is a copy in another prefix, to which the drop-in's link is
 * switched. Each later one replaces that copy. Each is a byte longer than the last, which the loader never reads.
 */
final class Comparison {
    private static final int CALLERS = 2;

    private final Rig rig;
    private final Library library;
    private final String name;
    private final Path scratch;
    private final Questions questions;
    private final Path installed;
    private final Path copy;
    private final List<String> expected;
    private final BackendProvider provider;
    private final AtomicLong newestToBeAsked = new AtomicLong();

    /** Runs the C program on the first two releases, and serves the first. */
    Comparison(Rig rig, Library library) throws IOException {
        this.rig = rig;
        this.library = library;
        name = library.name().toLowerCase(Locale.ROOT);
        scratch = Files.createDirectory(rig.root.resolve(name));
        questions = library.questions.get();
        installed = library.origin.install(library.file, scratch);
        copy = library.origin.copy(installed, Files.createDirectory(scratch.resolve("next")));
        for (String directory : library.beside) {
            Shell.run(
                    copy.getParent(),
                    List.of("cp", "-a", installed.resolveSibling(directory).toString(), "."));
        }
        lengthenCopy();

        String source = questions.getClass().getSimpleName().toLowerCase(Locale.ROOT) + ".c";
        Origin.extract(source, scratch);
        Origin.extract("product.h", scratch);
        expected = askFromC(source, installed);
        assertThat(askFromC(source, copy)).as("the next release, from C").isEqualTo(expected);

        link(installed);
        provider = rig.provider(name);
        provider.prepare(lease -> questions.start(lease, scratch));
    }

    /** Serves the libraries side by side, and upgrades each twice while all are under load. */
    static void run(Library... libraries) throws IOException, InterruptedException {
        try (Rig rig = new Rig()) {
            List<Comparison> all = new ArrayList<>();
            for (Library library : libraries) {
                all.add(new Comparison(rig, library));
            }
            try (Traffic traffic = Traffic.start(CALLERS, () -> all.forEach(Comparison::ask))) {
                for (Comparison each : all) {
                    each.upgrade();
                    each.upgrade();
                }
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("Berth logged:\n" + String.join("\n", rig.lines), e);
            }
            for (Comparison each : all) {
                each.ask();
                each.checkWhereItRuns();
            }
        }
    }

    /** Asks through Berth, and fails unless the answers are the C program's. */
    void ask() {
        try (Lease lease = provider.acquire()) {
            newestToBeAsked.accumulateAndGet(lease.generation(), Math::max);
            assertThat(questions.ask(lease).stream().map(String::valueOf).toList())
                    .as("%s, generation %d", name, lease.generation())
                    .isEqualTo(expected);
        }
    }

    /** Installs the next release, and returns once some other thread has begun to ask it. */
    void upgrade() throws IOException {
        String before = active(rig.settled(name)).sha256;
        if (Files.isSameFile(rig.dropIn(name), copy)) {
            lengthenCopy();
        } else {
            link(copy);
        }
        BackendDTO status = rig.settled(name);
        assertThat(status.reason).as("what keeps %s from its upgrade", name).isNull();
        assertThat(status.library).isEqualTo(copy.toRealPath().toString());
        assertThat(active(status).sha256).isNotEqualTo(before);
        await(name + " to be asked as generation " + status.generation)
                .until(() -> newestToBeAsked.get() >= status.generation);
    }

    /** Waits until the old generations have gone, since a library may have a process only while they overlap. */
    void checkWhereItRuns() {
        rig.awaitAllRetired(name);
        BackendDTO status = rig.settled(name);
        // The table of the libraries' page is filled from these lines.
        System.out.println(String.join(" | ", name, expected.get(0), status.isolation, status.isolationReason));
        assertThat(status.crashes).as("crashes of %s", name).isZero();
        assertThat(status.isolation)
                .as("where %s runs (%s)", name, status.isolationReason)
                .isEqualTo(library.isolation);
        assertThat(status.isolationReason != null)
                .as("a reason is given")
                .isEqualTo(library.isolation.equals("process"));
    }

    private static GenerationDTO active(BackendDTO status) {
        return status.generations.stream()
                .filter(each -> each.state == GenerationDTO.State.ACTIVE)
                .findFirst()
                .orElseThrow(() -> new AssertionError(status.name + " is not active: " + status.reason));
    }

    /** The program may call the library's dependencies too, as a binding may. Only what it prints on purpose counts. */
    private List<String> askFromC(String source, Path release) {
        String script = """
                cc -Wall -Wextra -Werror -isystem "$3/../include" -isystem /usr/include/libxml2 -o program "$1" \\
                  -Wl,--copy-dt-needed-entries "$2" -Wl,-rpath,"${2%/*}" -lm
                ./program > answers""";
        Shell.run(
                scratch,
                List.of(
                        "sh",
                        "-ec",
                        script,
                        "sh",
                        source,
                        release.toString(),
                        installed.getParent().toString()));
        List<String> answers = Shell.sh(scratch, "cat answers").lines().toList();
        assertThat(answers).as("what %s prints", source).hasSizeGreaterThan(1);
        return answers;
    }

    private void lengthenCopy() throws IOException {
        Path file = copy.toRealPath();
        Path draft = Files.write(Files.copy(file, scratch.resolve("draft")), new byte[1], StandardOpenOption.APPEND);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }

    private void link(Path release) throws IOException {
        Files.move(
                Files.createSymbolicLink(scratch.resolve("link"), release),
                rig.dropIn(name),
                StandardCopyOption.ATOMIC_MOVE);
    }
}
