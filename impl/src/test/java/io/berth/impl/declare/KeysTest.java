package io.berth.impl.declare;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

class KeysTest {
    static Stream<Arguments> configurations() {
        return Stream.of(Arguments.of("io.berth", Settings.KEYS), Arguments.of("io.berth.backend", Declaration.KEYS));
    }

    @ParameterizedTest
    @MethodSource("configurations")
    void everyKeyIsInTheManualAndInTheFormOfConsoles(String pid, Keys keys) throws Exception {
        String manual = Files.readString(Path.of("../docs/configuration.md"))
                + Files.readString(Path.of("../docs/isolation.md"));
        assertThat(keys.all()).allSatisfy(key -> assertThat(manual).contains("`" + key.name() + "`"));
        assertThat(formOf(pid).keySet())
                .containsExactlyElementsOf(keys.all().stream().map(Key::name).toList());
    }

    @Test
    void annotationHasAnElementForEveryKey() throws IOException {
        // The annotation is for bnd, and is not there at run time.
        String source = Files.readString(Path.of("../api/src/main/java/io/berth/api/annotation/ProvideBackend.java"));

        assertThat(Declaration.KEYS.all())
                .allSatisfy(key ->
                        assertThat(source).containsIgnoringCase(" " + key.name().replace(".", "") + "()"));
    }

    @Test
    void formThatIsSentUnchangedMeansTheDefaults() throws Exception {
        Map<String, String> alias = formOf("io.berth.backend");
        alias.put("backends", "a");

        assertThat(Declaration.parse("form", "x", Entry.of("form", formOf("io.berth.backend"))))
                .isEqualTo(Declaration.parse("form", "x", List.of()));
        assertThat(Declaration.parse("form", "x", Entry.of("form", alias)).isAlias())
                .isTrue();
        assertThat(Settings.parse(formOf("io.berth"), Map.of(), Path.of("/cache"))
                        .prefixes())
                .isEqualTo(Settings.parse(Map.of(), Map.of(), Path.of("/cache")).prefixes());
    }

    /** Returns the default of each key, as the bundle describes it. */
    private static Map<String, String> formOf(String pid) throws Exception {
        NodeList attributes = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(Keys.class.getResourceAsStream("/OSGI-INF/metatype/" + pid + ".xml"))
                .getElementsByTagName("AD");
        Map<String, String> form = new LinkedHashMap<>();
        for (int i = 0; i < attributes.getLength(); i++) {
            Element attribute = (Element) attributes.item(i);
            form.put(attribute.getAttribute("id"), attribute.getAttribute("default"));
        }
        return form;
    }
}
