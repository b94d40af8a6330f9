package io.berth.impl.declare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeclarationFileTest {
    @ParameterizedTest
    @ValueSource(strings = {"library = C:\\acme\\x.dll", "library = bin\\x.DLL"})
    void windowsPathIsNotSilentlyMangled(String line) {
        assertThatThrownBy(() -> DeclarationFile.parse("f", "blas", line)).hasMessageContaining("write / in its place");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "library=openblas,lib/my dir/libblis.so\nsymbols=a,b\noptional=true\nload=lazy\n",
                "\ufefflibrary=openblas,lib/my dir/libblis.so\r\n\r\nsymbols=a,b\r\noptional=true\r\nload=lazy",
                "  # a comment \\\n\tLibrary : openblas ; lib/my dir/libblis.so ;  \rSYMBOLS a b\r! another\rOptional = YES\rload = Lazy\u00a0\r",
                "library = openblas, \\ \n   lib/my dir/libblis.so\nsymbols = [a, b]\noptional = 'true'\nload = \"lazy\"\nname = blas\ninit =\n",
                "library = \"openblas\", \"lib/my dir/libblis.so\"\nsymbols=a,,b\noptional=1\nload=lazy\nload=lazy\nisolation=Auto",
            })
    void fileAsPeopleSaveItReadsLikeACleanOne(String text) throws InvalidInput {
        Declaration read = DeclarationFile.parse("f", "blas", text);

        assertThat(read.libraries()).containsExactly("openblas", "lib/my dir/libblis.so");
        assertThat(read.get(Declaration.SYMBOLS)).containsExactly("a", "b");
        assertThat(read.get(Declaration.OPTIONAL)).isTrue();
        assertThat(read.isLazy()).isTrue();
        assertThat(read)
                .isEqualTo(DeclarationFile.parse(
                        "f", "blas", "library=openblas,lib/my dir/libblis.so\nsymbols=a,b\noptional=true\nload=lazy"));
    }

    @Test
    void emptyFileNamesTheLibraryAfterTheBackend() throws InvalidInput {
        assertThat(DeclarationFile.parse("f", "blas", "").libraries()).containsExactly("blas");
    }

    static Stream<Arguments> mistakes() {
        return Stream.of(
                arguments("\n\ncolour = red", "f:3: unknown key 'colour'; the keys are backends, call.timeout,"),
                arguments("library = a\\\n, b\nsymbol = x", "f:3: unknown key 'symbol'; did you mean 'symbols'?"),
                arguments("[blas]", "f:1: '[blas]' has no value"),
                arguments("load = sometimes", "f:1: load is 'sometimes', and must be one of eager, lazy"),
                arguments("optional = maybe", "f:1: optional is 'maybe', and must be true or false"),
                arguments("library = a\nlibrary = b", "f:2: library is set twice"),
                arguments(
                        "library = openblas blis", "f:1: library has 'openblas blis'; separate libraries with commas"),
                arguments("library = openblas # the fast one", "f:1: library has a '#' in its value"),
                arguments("library = C:\\users\\x", "f:1: has a \\u without four hexadecimal digits"),
                arguments("library = a\\u0000b", "which is no path"),
                arguments("init = start()", "f:1: init has 'start()', which is no symbol"),
                arguments("init = a, b", "f:1: init takes one function"),
                arguments("sha256 = abc", "f:1: sha256 must be the 64 hexadecimal digits"),
                arguments("name = other", "f:1: name is 'other', but this declares 'blas'"),
                arguments("isolation = thread", "f:1: isolation is 'thread'"),
                arguments("isolation = none\nstack = 16m", "f:2: stack has no effect with isolation = none"),
                arguments("isolation = process\nstack = 1k", "f:2: stack is '1k'"),
                arguments("isolation = process\nenvironment = FOO", "f:2: environment has 'FOO'"),
                arguments("backends = a, b\nlibrary = c", "f:2: library cannot stand beside 'backends'"),
                arguments("library = " + "a,".repeat(1001), "the limit is 1000"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void mistakeIsNamedWithItsLine(String text, String message) {
        assertThatThrownBy(() -> DeclarationFile.parse("f", "blas", text))
                .isInstanceOf(InvalidInput.class)
                .hasMessageContaining(message);
    }

    @Test
    void fileThatIsNoSmallTextIsRefused(@TempDir Path directory) throws IOException {
        Path wide = Files.writeString(directory.resolve("wide"), "library=a", StandardCharsets.UTF_16);
        assertThatThrownBy(() -> DeclarationFile.read(wide, "blas")).hasMessageContaining("save it as UTF-8");
        Path large = Files.writeString(directory.resolve("large"), "#".repeat(65_537));
        assertThatThrownBy(() -> DeclarationFile.read(large, "blas")).hasMessageContaining("limit of 64 KiB");
        assertThatThrownBy(() -> DeclarationFile.read(directory, "blas")).hasMessageContaining("not a regular file");
    }

    @Property(seed = "20261225", tries = 2000)
    void anyTextIsADeclarationOrAMessageThatNamesTheFile(@ForAll("fragments") List<String> fragments) {
        try {
            assertThat(DeclarationFile.parse("f", "blas", String.join("", fragments))
                            .libraries())
                    .isNotEmpty()
                    .doesNotContain("");
        } catch (InvalidInput e) {
            assertThat(e).hasMessageStartingWith("f:");
        }
    }

    @Provide
    Arbitrary<List<String>> fragments() {
        return Arbitraries.of(
                        "library=",
                        "load",
                        "sha256",
                        "init",
                        "=",
                        ":",
                        " ",
                        "\n",
                        "\r",
                        "\\",
                        "\\u",
                        "0000",
                        ",",
                        "\"",
                        "'",
                        "[",
                        "]",
                        "#",
                        "/",
                        "./",
                        "~",
                        "x",
                        "ü")
                .list()
                .ofMaxSize(12);
    }
}
