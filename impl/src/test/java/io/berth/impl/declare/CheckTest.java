package io.berth.impl.declare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckTest {
    private static final String ANSWER = "'int answer()' => 42";
    private static final String PUNCTUATED = "'char* f(char*, int*);' \"a, b; #c\" [1,2] => 'x'";

    @Test
    void untidyFileMeansWhatACleanOneDoes() throws InvalidInput {
        String untidy = "\ufeff CHECK.Target :\t" + PUNCTUATED + " \r\nCheck=\u00a0'int answer()' \\\r\n   => 42\r\n";

        assertThat(DeclarationFile.parse("x.properties", "x", untidy).get(Declaration.CHECKS))
                .containsExactly(new Check("check", ANSWER), new Check("check.target", PUNCTUATED));
    }

    @Test
    void configurationTakesLabelsAndListsWhole() throws InvalidInput {
        Map<String, Object> keys =
                Map.of("check.target", PUNCTUATED, "check", new String[] {"Second: " + PUNCTUATED, "", ANSWER});

        assertThat(Declaration.parse("pid", "x", Entry.of("pid", keys)).get(Declaration.CHECKS))
                .containsExactly(
                        new Check("check.second", PUNCTUATED),
                        new Check("check", ANSWER),
                        new Check("check.target", PUNCTUATED));
    }

    @Test
    void longArrayIsOneValue() throws InvalidInput {
        Entry entry = new Entry("pid", "check", "sum [" + "1,".repeat(2000) + "] => 2000");

        assertThat(Declaration.parse("pid", "x", List.of(entry)).get(Declaration.CHECKS))
                .hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            optional = true | check.a = 'int f(' => 1  | check.a is wrong: bad prototype
            optional = true | check. = 'int f()' => 1  | check. has no valid label
            optional = true | checks = 'int f()' => 1  | unknown key 'checks'; did you mean 'check'?
            optional = true | symbols.a = f            | unknown key 'symbols.a'
            check = op => 1 | check = op => 2          | check is set twice; give each a label
            backends = a    | check.a = op => 1        | check.a cannot stand beside 'backends'
            """)
    void faultNamesItsFileAndLine(String first, String second, String message) {
        assertThatThrownBy(() -> DeclarationFile.parse("x.properties", "x", first + "\n" + second))
                .isInstanceOf(InvalidInput.class)
                .hasMessageStartingWith("x.properties:2: " + message);
    }
}
