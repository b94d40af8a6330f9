package io.berth.call.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonStringsTest {
    @Test
    void escapesWhatJsonAndJavaScriptForbid() {
        assertThat(JsonStrings.quote("a\"\\\n\t\u001b\u2028<'/")).isEqualTo("\"a\\\"\\\\\\n\\t\\u001b\\u2028<'/\"");
    }

    @ParameterizedTest
    @ValueSource(strings = {"'\\q'", "'\\u12'", "'\\u+123'"})
    void refusesWhatIsNoEscape(String quoted) {
        assertThatIllegalArgumentException().isThrownBy(() -> JsonStrings.unquote(quoted));
    }

    @Property(seed = "7", tries = 300)
    void readsBackWhatItPrints(@ForAll String string) {
        String quoted = JsonStrings.quote(string);

        assertThat(JsonStrings.endOf(quoted + "\"", 0)).isEqualTo(quoted.length());
        assertThat(JsonStrings.unquote(quoted)).isEqualTo(string);
    }
}
