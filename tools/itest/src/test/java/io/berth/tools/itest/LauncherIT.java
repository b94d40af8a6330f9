package io.berth.tools.itest;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.fixtures.Fixture;
import io.berth.fixtures.Shell;
import io.berth.tools.itest.Program.Ending;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code bin/berth} in the surroundings that containers give it. */
class LauncherIT {
    /** A word for the shell, since this JVM's locale may have no such letter. */
    private static final String CAFE = "\"$(printf 'caf\\303\\251')\"";

    /** Makes every file system read-only but for a new one at {@code volume}, in a namespace of its own. */
    private static final String READ_ONLY = """
            exec unshare --map-root-user --mount sh -ec '
            for directory in / /tmp "$PWD" "$HOME"; do
              mount -o remount,bind,ro "$(findmnt -nfo TARGET --target "$directory")"
            done
            mount -t tmpfs -o mode=700 volume volume
            exec env "$@"' sh""";

    private Account user;

    @BeforeEach
    void makeAccount(@TempDir Path home) throws IOException {
        user = new Account(home);
        user.environment.put("BERTH_JAR", Account.JAR.toString());
        user.environment.put("BERTH", Account.CHECKOUT.resolve("bnd/bin/berth").toString());
        Files.createDirectory(home.resolve("volume"));
        Fixture.compile("x.c", """
                #include <locale.h>
                const char *current(void) { return setlocale(LC_ALL, 0); }
                """, home.resolve("prefix/lib/berth/libx.so"));
    }

    @Test
    void explicitCLocaleReachesTheLibrary() {
        assertThat(call("LC_ALL=C", "prefix").quietOutput()).isEqualTo("C\n");
    }

    @Test
    void argumentThatTheCLocaleCannotSpellIsRefused() {
        Ending ending = call("LC_ALL=C", CAFE);

        assertThat(ending.status()).isEqualTo(2);
        assertThat(ending.err()).contains("locale", "LC_CTYPE=C.UTF-8");
    }

    @ParameterizedTest
    @ValueSource(strings = {"LANG=C", "LANG=xx_XX.UTF-8", "LC_ALL=xx_XX.UTF-8", "LANG=C.UTF-8 LC_TIME=xx_XX"})
    void pathsAreUtf8WhereNoInstalledLocaleIsChosen(String variables) {
        Shell.sh(user.home, "mv prefix " + CAFE);

        assertThat(call(variables, CAFE).output()).contains("LC_CTYPE=C.UTF-8;LC_NUMERIC=C;");
    }

    @ParameterizedTest
    @ValueSource(strings = {"BERTH_CACHE", "TMPDIR", "HOME"})
    void oneWritableDirectoryIsEnough(String variable) {
        user.environment.put("JAVA_OPTS", "-XX:TieredStopAtLevel=1");

        assertThat(call(READ_ONLY + " " + variable + "=\"$PWD/volume\"", "prefix")
                        .quietOutput())
                .contains("LC_NUMERIC=C");
    }

    @Test
    void withNoWritableDirectoryItNamesThoseThatItTried() {
        user.environment.put("JAVA_OPTS", "");

        Ending ending = call(READ_ONLY, "prefix");

        assertThat(ending.status()).isEqualTo(1);
        assertThat(ending.err()).contains("cannot write to /tmp", "BERTH_CACHE").hasLineCount(1);
    }

    @Test
    void userWithNoHomeLeavesNothingInTheWorkingDirectory() {
        user.environment.put("JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Djava.io.tmpdir=" + user.tmp);

        call("unshare --map-user=54321 --map-group=54321 env -u HOME", "prefix").quietOutput();

        assertThat(user.home.resolve("?")).doesNotExist();
        assertThat(user.tmp.resolve("berth-54321")).isDirectory();
    }

    private Ending call(String before, String prefix) {
        return user.run("sh", "-c", before + " \"$BERTH\" call --prefix " + prefix + " x 'char *current(void)'");
    }
}
