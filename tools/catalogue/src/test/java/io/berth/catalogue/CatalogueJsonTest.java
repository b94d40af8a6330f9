package io.berth.catalogue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.BackendException;
import io.berth.api.op.Argument;
import io.berth.api.op.Attribute;
import io.berth.api.op.Attribute.Kind;
import io.berth.api.op.Catalogue;
import io.berth.api.op.DataType;
import io.berth.api.op.Device;
import io.berth.api.op.OpSpec;
import io.berth.api.op.Shape;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CatalogueJsonTest {
    /** Users have stored files like this one, so it must read the same for good. */
    private static final String STORED = """
            {
              "format": 1,
              "name": "demo",
              "abi": "berth",
              "version": "1.2",
              "score": 10,
              "devices": [
                {
                  "type": "cpu",
                  "id": 0,
                  "name": "host",
                  "memoryBytes": 0
                }
              ],
              "ops": [
                {
                  "name": "clip",
                  "doc": "Keeps x \\u2264 <top>.",
                  "inputs": [
                    {
                      "name": "x",
                      "doc": "",
                      "type": "float32",
                      "list": false,
                      "shape": "..."
                    }
                  ],
                  "outputs": [],
                  "attributes": [
                    {
                      "name": "top",
                      "doc": "",
                      "kind": "float",
                      "list": false,
                      "required": false,
                      "default": "Infinity"
                    }
                  ],
                  "deprecation": "Use clamp."
                }
              ]
            }
            """;

    private static final Catalogue DEMO = new Catalogue(
            "demo",
            "berth",
            "1.2",
            10,
            List.of(new Device("cpu", 0, "host", 0)),
            List.of(new OpSpec(
                    "clip",
                    "Keeps x ≤ <top>.",
                    List.of(new Argument("x", "", DataType.FLOAT32, null, false, null, "...")),
                    List.of(),
                    List.of(new Attribute(
                            "top", "", Kind.FLOAT, false, false, Double.POSITIVE_INFINITY, List.of(), null)),
                    "Use clamp.",
                    null)));

    @TempDir
    Path directory;

    @Test
    void formatStaysAsUsersHaveStoredIt() {
        assertThat(CatalogueJson.write(DEMO)).isEqualTo(STORED);
        assertThat(CatalogueJson.read(STORED, "demo.json")).isEqualTo(DEMO);
    }

    @Test
    void fileFromAnEditorOrALaterReleaseReadsTheSame() throws IOException {
        String edited = "\uFEFF\r\n"
                + STORED.replace("\n", " \r\n")
                        .replace("float", "FLOAT")
                        .replace("\\u2264", "≤")
                        .replace("\"score\"", "\"later\": [{}], \"score\"");

        assertThat(CatalogueJson.read(Files.writeString(directory.resolve("c.json"), edited)))
                .isEqualTo(DEMO);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "format": 1       | "format": 2       | $.format is 2, and should be 1 for this version of Berth
            "format": 1,      | ''                | $ lacks "format"
            "score": 10       | "score": 1e99     | $.score is 1e99, and should be a whole number of 32 bits
            "score": 10,      | "score": 10       | Unterminated object at line 7 column 4
            "score": 10       | "score": NaN      | malformed JSON at line 6 column 12
            "outputs"         | "ouputs"          | $.ops[0]("clip") lacks "outputs"
            "float32"         | "float33"         | $.ops[0]("clip").inputs[0].type is "float33", and should be one of [bool,
            "kind": "float"   | "kind": "real"    | attributes[0].kind is "real", and should be one of [int, float,
            "kind": "float"   | "kind": "tensor"  | default is "Infinity", and should be left out
            "Infinity"        | "much"            | attributes[0].default is "much", and should be a number
            "required": false | "required": "no"  | required is "no", and should be true or false
            "ops": [          | "ops": [{"name":"clip","inputs":[],"outputs":[],"attributes":[]}, | two ops are named clip
            """)
    void mistakeIsNamedWithItsFileAndPlace(String right, String wrong, String message) {
        assertThatThrownBy(() -> CatalogueJson.read(STORED.replace(right, wrong), "demo.json"))
                .isInstanceOf(BackendException.class)
                .hasMessageStartingWith("demo.json is no catalogue: ")
                .hasMessageContaining(message)
                .hasMessageEndingWith("'berth describe NAME --json'");
    }

    @Test
    void fileThatIsNoCatalogueAtAllSaysWhy() throws IOException {
        Path file = directory.resolve("c.json");
        assertThatThrownBy(() -> CatalogueJson.read(file)).hasMessageStartingWith(file + " does not exist");
        assertRefused(new byte[0], "it is empty");
        assertRefused(STORED.getBytes(StandardCharsets.UTF_16), "is not in UTF-8");
        assertRefused(STORED.substring(0, 14).getBytes(StandardCharsets.UTF_8), "it is cut short");
        assertRefused((STORED + STORED).getBytes(StandardCharsets.UTF_8), "malformed JSON at line 43");
        assertRefused("[".repeat(100_000).getBytes(StandardCharsets.UTF_8), "Nesting limit 32");
        assertRefused(new byte[CatalogueJson.MAX_BYTES + 1], "32 MiB");
    }

    @Property(tries = 200, seed = "8")
    void everyValueReadsBackAsItWasWritten(@ForAll("attributes") Attribute attribute, @ForAll("texts") String text) {
        Argument list = new Argument(text, text, null, text, true, text, null);
        OpSpec op = new OpSpec(text, text, List.of(), List.of(list), List.of(attribute), null, text);
        Catalogue catalogue = new Catalogue(text, text, text, -1, List.of(), List.of(op));

        String json = CatalogueJson.write(catalogue);

        assertThat(json).isASCII();
        assertThat(CatalogueJson.read(json, "it"))
                .usingRecursiveComparison()
                .withComparatorForType(Double::compare, Double.class)
                .isEqualTo(catalogue);
    }

    @Property(tries = 1000, seed = "8")
    void damagedFileReadsOrIsRefusedWithAMessage(
            @ForAll @IntRange(max = 600) int at, @ForAll @IntRange(max = 9) int cut, @ForAll("tokens") String token) {
        String damaged = STORED.substring(0, at) + token + STORED.substring(at + cut);
        try {
            Catalogue read = CatalogueJson.read(damaged, "it");
            assertThat(CatalogueJson.read(CatalogueJson.write(read), "it")).isEqualTo(read);
        } catch (BackendException e) {
            assertThat(e).hasMessageStartingWith("it is no catalogue: ").hasMessageNotContaining("JsonReader");
        }
    }

    @Provide
    Arbitrary<String> tokens() {
        return Arbitraries.of("", "\"", "null", "[", "]", "{}", ",", "\\u12", "\\", "-", "1e999", "\0", "//");
    }

    @Provide
    Arbitrary<String> texts() {
        return Arbitraries.strings().withCharRange('\0', '\uffff').ascii().ofMaxLength(8);
    }

    @Provide
    Arbitrary<Attribute> attributes() {
        return Arbitraries.of(Kind.class)
                .flatMap(kind -> Combinators.combine(
                                values(kind).list().ofMaxSize(kind == Kind.TENSOR ? 0 : 3),
                                Arbitraries.of(true, false),
                                Arbitraries.longs().injectNull(0.5))
                        .as((values, list, minimum) -> new Attribute(
                                "a",
                                "",
                                kind,
                                list,
                                values.isEmpty(),
                                values.isEmpty() ? null : list ? values : values.get(0),
                                values,
                                minimum)));
    }

    private Arbitrary<Object> values(Kind kind) {
        Arbitrary<?> values = switch (kind) {
            case INT, AXIS, TENSOR -> Arbitraries.longs();
            case FLOAT ->
                Arbitraries.oneOf(
                        Arbitraries.longs().map(Double::longBitsToDouble),
                        Arbitraries.of(Double.NaN, Double.NEGATIVE_INFINITY, -0.0));
            case BOOL -> Arbitraries.of(true, false);
            case STRING -> Arbitraries.oneOf(texts(), Arbitraries.bytes().array(byte[].class));
            case FUNCTION -> texts();
            case TYPE -> Arbitraries.of(DataType.class);
            case SHAPE ->
                Arbitraries.longs()
                        .greaterOrEqual(-1)
                        .list()
                        .ofMaxSize(3)
                        .injectNull(0.3)
                        .map(Shape::new);
        };
        return values.asGeneric();
    }

    private void assertRefused(byte[] content, String cause) throws IOException {
        Path file = Files.write(directory.resolve("c.json"), content);
        assertThatThrownBy(() -> CatalogueJson.read(file))
                .isInstanceOf(BackendException.class)
                .hasMessageStartingWith(file.toString())
                .hasMessageContaining(cause);
    }
}
