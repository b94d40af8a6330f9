package io.berth.call.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.berth.call.text.Numerals;
import io.berth.call.text.Printed;
import io.berth.call.text.Printed.Kind;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KnownAnswerTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'int f()' => 42                  | EXACT   | 42                  | true
            "int f()"=>0x2A                  | EXACT   | 42                  | true
            'int f()' => 42.0                | EXACT   | 42                  | true
            'int f()' => 1000000001          | EXACT   | 1000000000          | false
            'long f()' => 9007199254740993   | EXACT   | 9007199254740992    | false
            'int f()' => NaN                 | EXACT   | 0                   | false
            'bool f()' => TRUE               | EXACT   | true                | true
            'bool f()' => true               | EXACT   | false               | false
            'double f()' => 0.3              | FLOAT64 | 0.30000000000000004 | true
            'double f()' => 0.3              | FLOAT64 | 0.3000001           | false
            'float f()' => 0.3               | FLOAT32 | 0.3000001           | true
            'float f()' => 0.3               | FLOAT32 | 0.3001              | false
            'float f()' => 1e39              | FLOAT32 | Infinity            | false
            'double f()' => 1e-20            | FLOAT64 | 0                   | false
            'double f()' => 0                | FLOAT64 | -1e-17              | true
            'double f()' => 3.14 +- 0.01     | FLOAT64 | 3.14159             | true
            'double f()' => 3.14+/-1e-3      | FLOAT64 | 3.14159             | false
            'double f()' => 0.3 +- 0         | FLOAT64 | 0.30000000000000004 | false
            'double f()' => nan              | FLOAT64 | NaN                 | true
            'double f()' => 1 +- 1e300       | FLOAT64 | NaN                 | false
            'double f()' => inf              | FLOAT64 | -Infinity           | false
            'char* f()' => 1.10              | TEXT    | 1.1                 | false
            'char* f()' => it's a, b => #c   | TEXT    | it's a, b => #c     | true
            'char* f()' => " a"              | TEXT    | ` a`                | true
            'void f(int*)' [0,0] => [1, 2]   | EXACT   | [1,2]               | true
            op => [1,2]                      | FLOAT16 | [1.001,2]           | true
            op => [1,2]                      | FLOAT32 | [[1,2]]             | false
            op => [1,2]                      | FLOAT32 | [1,2,3]             | false
            op => [1] +- 5                   | EXACT   | [2]                 | false
            op => {"a": ['x +- 1']}          | EXACT   | {"a":["x +- 1"]}    | true
            op => "1"                        | EXACT   | 1                   | false
            op => "1.10"                     | EXACT   | "1.1"               | false
            """)
    void onlyFloatsMayBeALittleOff(String check, Kind kind, String printed, boolean passes) {
        assertThat(compare(check, kind, printed).isEmpty()).isEqualTo(passes);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'int f()' 42                     | no => outside quotes
            'int f() => 42                   | the ' at character 1 is never closed
            int f() => 42                    | in straight quotes
            => 42                            | no call before =>
            'int f(' => 42                   | bad prototype
            'int f(int)' => 42               | takes 1 argument, but got 0
            'int f(int)' x => 42             | argument 1 of f
            'int f()' =>                     | the form of what the call prints
            'int f()' => [42]                | the form of what the call prints
            'void f(int*)' [0,0] => [1]      | prints: [0,0]
            'void f()' => 0                  | write nothing after =>
            'int f()' => 42 # why            | needs a line of its own
            'int f()' => 42 +- 1             | a tolerance is for floats
            'double f()' => 1 +- -1          | is no tolerance
            'double f()' => 1 +- 1%          | is no tolerance
            'double f()' => 1e999            | too large
            'int f()' --attr a=1 => 1        | --attr is for ops
            add [1,2 [3] => [1]              | lacks a ]
            add [1] [3] => [4                | lacks a ]
            add [1] [3] => four              | is no number
            add [1] [3] =>                   | no answer after =>
            add a.npy [3] => [4]             | names a file
            add '([1],A.NPY)' => [4]         | names a file
            add --attr v=a.npy => [4]        | names a file
            add --out a.npy => [4]           | is no option of a check
            add --attr => [4]                | write --attr KEY=VALUE
            """)
    void faultsShowWithoutALibrary(String check, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> KnownAnswer.parse(check))
                .withMessageContaining(message);
    }

    @Test
    void checkPastTheLimitIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> KnownAnswer.parse("op => " + "[".repeat(KnownAnswer.MAX_LENGTH)))
                .withMessageContaining("longer than 16384");
    }

    @Test
    void longResultsAreShownFromWhereTheyDiffer() {
        String ones = "[" + "1,".repeat(500);

        assertThat(compare("op => " + ones + "2]", Kind.EXACT, ones + "3]"))
                .contains(new KnownAnswer.Mismatch("... 3 ]", "... 2 ]"));
    }

    @Property(seed = "11", tries = 300)
    void wordsComeThroughEitherQuoting(
            @ForAll @Size(max = 4)
                    List<@StringLength(max = 6) @Chars({'a', ' ', '\'', '"', '\\', '=', '>', '(', ',', '$'}) String>
                            words,
            @ForAll boolean single) {
        String call = words.stream()
                .map(word -> single
                        ? "'" + word.replace("'", "'\\''") + "'"
                        : '"' + word.replace("\\", "\\\\").replace("\"", "\\\"") + '"')
                .collect(Collectors.joining(" "));

        assertThat(Words.of(call + " => 'x' => y")).isEqualTo(new Words(words, "'x' => y"));
    }

    @Property(seed = "12", tries = 300)
    void whatIsPrintedPassesWithNoTolerance(@ForAll long bits) {
        String wide = Numerals.print(Double.longBitsToDouble(bits));
        String narrow = Numerals.print(Float.intBitsToFloat((int) bits));

        assertThat(compare("op => " + wide + " +- 0", Kind.FLOAT64, wide)).isEmpty();
        assertThat(compare("op => " + narrow + " +- 0", Kind.FLOAT32, narrow)).isEmpty();
        assertThat(compare("op => " + bits, Kind.EXACT, Long.toString(bits ^ 1)))
                .isPresent();
    }

    @Property(seed = "13", tries = 2000)
    void anyTextIsReadOrRefusedWithAReason(@ForAll("scraps") String call, @ForAll("scraps") String answer) {
        Throwable thrown = catchThrowable(() -> compare(call + "=>" + answer, Kind.EXACT, "[1]"));

        if (thrown != null) {
            assertThat(thrown).isExactlyInstanceOf(IllegalArgumentException.class);
        }
    }

    @Provide
    Arbitrary<String> scraps() {
        return Arbitraries.of(
                        "op ",
                        "'int f()' ",
                        "'('",
                        "[",
                        "]",
                        "{",
                        "1",
                        "e9",
                        "0x",
                        "'",
                        "\"",
                        "\\",
                        " ",
                        ",",
                        "+-",
                        "--",
                        "nan")
                .list()
                .ofMaxSize(5)
                .map(parts -> String.join("", parts));
    }

    private static Optional<KnownAnswer.Mismatch> compare(String check, Kind kind, String printed) {
        return KnownAnswer.parse(check).compare(List.of(new Printed(printed, kind)));
    }
}
