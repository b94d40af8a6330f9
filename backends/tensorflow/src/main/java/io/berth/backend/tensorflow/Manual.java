package io.berth.backend.tensorflow;

import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Objects;
import java.util.Properties;
import org.tensorflow.proto.OpDef;

/** The documentation of TensorFlow 2.18's ops, which the build puts in this bundle because the library lacks most of it. */
final class Manual {
    private static final String RESOURCE = "manual.properties";

    private final Properties docs = new Properties();

    Manual() {
        try (Reader text = new InputStreamReader(
                Objects.requireNonNull(Manual.class.getResourceAsStream(RESOURCE), RESOURCE), StandardCharsets.UTF_8)) {
            docs.load(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns a definition with what the manual says of it, unless it has documentation of its own. */
    OpDef complete(OpDef op) {
        if (!op.getSummary().isEmpty()) {
            return op;
        }
        OpDef.Builder completed = op.toBuilder().setSummary(docs.getProperty(op.getName(), ""));
        completed.getInputArgBuilderList().forEach(each -> each.setDescription(part(op, each.getName())));
        completed.getOutputArgBuilderList().forEach(each -> each.setDescription(part(op, each.getName())));
        completed.getAttrBuilderList().forEach(each -> each.setDescription(part(op, each.getName())));
        return completed.build();
    }

    /** The manual comes from Java, which has {@code transposeA} for {@code transpose_a}. */
    private String part(OpDef op, String name) {
        return docs.getProperty(op.getName() + "." + name.replace("_", "").toLowerCase(Locale.ROOT), "");
    }
}
