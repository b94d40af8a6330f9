package io.berth.tools.itest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.BackendException;
import io.berth.api.op.DataType;
import io.berth.api.op.Tensor;
import io.berth.call.npy.NpyReader;
import io.berth.call.npy.NpyWriter;
import io.berth.call.op.OpCall;
import io.berth.embedded.Berth;
import io.berth.fixtures.Shell;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Literals and NumPy's files, through a backend that gives back what it gets. */
class OpCallIT {
    @TempDir
    static Path home;

    private static Berth berth;

    @BeforeAll
    static void start() throws InterruptedException {
        TestBackends.echo(home);
        berth = Berth.builder().prefix(home).start();
        python("""
                np.save('doubles.npy', np.array([[0.1, 2], [3, 4]]).T)
                np.save('objects.npy', np.array([{}]))
                np.save('records.npy', np.zeros(2, dtype=[('a', 'f4')]))
                np.save('dates.npy', np.zeros(2, dtype='M8[s]'))
                np.save('halves.npy', np.array(['\\ud83d']))
                np.save('marked.npy', np.array(['\\ufeffa', '\\ufffe\\U0001f600']))
                np.savez(open('archive.npy', 'wb'), np.zeros(2))
                np.savetxt('text.npy', np.zeros(2))
                whole = open('doubles.npy', 'rb').read()
                open('cut.npy', 'wb').write(whole[:-1])
                open('twice.npy', 'wb').write(whole * 2)
                """);
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            same [[1,-2],[3,4]]                  | [[1,-2],[3,4]]
            same 16777217                        | 16777217
            same [9007199254740993]              | [9007199254740993]
            same 18446744073709551615            | 18446744073709551615
            same [16777217,0.1]                  | [16777217,0.1]
            same 1e300                           | 1e+300
            same [NaN,Infinity,-inf,-0.0]        | [NaN,Infinity,-Infinity,-0]
            same [true,false]                    | [true,false]
            same [[],[]]                         | [[],[]]
            same float16:[0.1,2049]              | [0.1,2048]
            same complex64:[[1,2],[3,-4]]        | [[1,2],[3,-4]]
            same doubles.npy                     | [[0.1,3],[2,4]]
            swap 1 2.5                           | {"x":2.5,"y":1}
            swap 16777217 float64:0              | {"x":0,"y":16777217}
            swap [[16777217,0],[0,0]] doubles.npy | {"x":[[0.1,3],[2,4]],"y":[[16777217,0],[0,0]]}
            """)
    void argumentComesBackInTheTypeThatSuitsIt(String line, String json) throws InterruptedException {
        assertThat(call(line)).isEqualTo(json);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            absent  | does not exist
            objects | holds pickled Python objects
            records | holds records
            dates   | has the dtype <M8[s]
            archive | is a zip or .npz archive
            text    | is no .npy file
            halves  | has a string with U+D83D
            cut     | has 31 bytes of data, but float64[2, 2] takes 32; it is cut short
            twice   | has 192 bytes of data
            """)
    void badFileIsNamedWithItsOpAndInput(String file, String cause) {
        assertThatThrownBy(() -> call("swap 1 " + file + ".npy"))
                .isInstanceOf(BackendException.class)
                .hasMessageStartingWith("swap: input b: " + file + ".npy " + cause);
    }

    @Test
    void numpyReadsBackEveryTypeOrderAndVersionThatItWrote() throws IOException {
        String forms = """
                import itertools
                types = 'b1 i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 c8 c16 S9 U9'.split()
                shapes = [(), (0, 3), (5,), (2, 3, 4)]
                forms = [*itertools.product(types, '<>', 'CF', shapes), ('f8', '>', 'F', (301, 499)), ('i4', '>', 'C', (600, 499))]
                def values(kind, shape):
                    x = np.arange(int(np.prod(shape))).reshape(shape) * 37 - 50
                    x = np.char.add(x.astype('U5'), '\\u00e9') if kind == 'U9' else x * (1 + 2j) if kind[0] == 'c' else x % 3 if kind == 'b1' else x
                    return np.asarray(x).astype(kind)
                """;
        int count = Integer.parseInt(python(forms + """
                for i, (kind, ends, order, shape) in enumerate(forms):
                    with open(f'in{i}.npy', 'wb') as file:
                        np.lib.format.write_array(file, values(kind, shape).astype(ends + kind, order=order), (i % 3 + 1, 0))
                print(len(forms))
                """).strip());

        for (int i = 0; i < count; i++) {
            try (Tensor tensor = NpyReader.read(
                            home.resolve("in" + i + ".npy"), berth.runtime().tensors());
                    OutputStream out = Files.newOutputStream(home.resolve("out" + i + ".npy"))) {
                NpyWriter.write(tensor, out);
            }
        }

        assertThat(python(forms + """
                for i, (kind, ends, order, shape) in enumerate(forms):
                    got, wanted = np.load(f'out{i}.npy'), values(kind, shape)
                    if kind[0] in 'SU':
                        same = [s.decode() for s in got.flat] == [s if kind == 'U9' else s.decode() for s in wanted.flat]
                    else:
                        same = got.dtype == wanted.dtype and np.array_equal(got, wanted)
                    assert same and got.shape == shape, (forms[i], got, wanted)
                print(i + 1)
                """)).isEqualTo("258\n");
    }

    @Test
    @Tag("long")
    void fortranFileOfMoreThanTwoGibibytesIsRead() throws IOException {
        python("""
                x = np.lib.format.open_memmap('vast.npy', 'w+', '<c16', (2, 2**26 + 1), fortran_order=True)
                x[:, -1] = 5, 7 + 8j
                x.flush()
                """);
        double[] last = new double[4];

        try (Tensor tensor =
                NpyReader.read(home.resolve("vast.npy"), berth.runtime().tensors())) {
            assertThat(tensor.type()).isEqualTo(DataType.COMPLEX128);
            tensor.read(2 * tensor.count() - last.length, last);
        }

        assertThat(last).containsExactly(0, 0, 7, 8);
    }

    @Test
    void stringsKeepALeadingByteOrderMark() throws IOException {
        String[] strings = new String[2];
        try (Tensor tensor =
                NpyReader.read(home.resolve("marked.npy"), berth.runtime().tensors())) {
            tensor.read(0, strings);
        }

        assertThat(strings).containsExactly("\ufeffa", "\ufffe" + Character.toString(0x1f600));
    }

    @Test
    void outputsGoToTheirFiles() throws InterruptedException {
        assertThat(call("swap [1] [2]", "x.npy", "y.npy"))
                .isEqualTo("{\"x\":{\"file\":\"x.npy\",\"type\":\"int32\",\"shape\":[1]},"
                        + "\"y\":{\"file\":\"y.npy\",\"type\":\"int32\",\"shape\":[1]}}");
        assertThat(python("print(np.load('x.npy'), np.load('y.npy'))")).isEqualTo("[2] [1]\n");
    }

    @Test
    void failedWriteLeavesTheOldFileAndNothingElse() throws IOException {
        Path kept = Files.writeString(Files.createDirectory(home.resolve("out")).resolve("kept.npy"), "old");

        assertThatThrownBy(() -> call("same bfloat16:1", "out/kept.npy")).hasMessageContaining("cannot hold bfloat16");
        assertThatThrownBy(() -> call("swap 1 2", "out/kept.npy")).hasMessageContaining("gives 2 tensors");
        assertThatThrownBy(() -> call("swap 1 2", "out/kept.npy", "nowhere/y.npy"))
                .hasMessageContaining("no directory");

        assertThat(kept).hasContent("old");
        try (Stream<Path> files = Files.list(kept.getParent())) {
            assertThat(files).containsExactly(kept);
        }
    }

    private static String call(String line, String... files) throws InterruptedException {
        List<String> words = List.of(line.split(" "));
        StringBuilder json = new StringBuilder();
        new OpCall(words.get(0), words.subList(1, words.size()), List.of(), List.of(files), home)
                .invoke(berth.backend("echo"), piece -> json.append(piece.text()));
        return json.toString();
    }

    private static String python(String script) {
        return Shell.run(home, List.of("/usr/bin/python3", "-c", "import numpy as np\n" + script));
    }
}
