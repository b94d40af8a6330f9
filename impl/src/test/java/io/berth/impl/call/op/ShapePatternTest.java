package io.berth.impl.call.op;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class ShapePatternTest {
    @Property(seed = "3")
    void patternIsRefusedOrGivesBackEachShapeThatItMatches(
            @ForAll @Chars({'m', 'n', '2', ',', '.', ' '}) @StringLength(max = 6) String text,
            @ForAll @Size(max = 3) List<@LongRange(max = 3) Long> shape) {
        ShapePattern pattern;
        try {
            pattern = ShapePattern.parse(text.replace(".", "..."));
        } catch (IllegalArgumentException refused) {
            assertThat(refused).hasMessageMatching(".*(is no number, name or|twice).*");
            return;
        }
        ShapePattern.Bindings bindings = new ShapePattern.Bindings();
        if (pattern.match(shape, "x", bindings).isEmpty()) {
            assertThat(pattern.shape(bindings, Map.of())).isEqualTo(shape);
        }
    }

    @Test
    void nameStandsForOneSizeAcrossArguments() {
        ShapePattern.Bindings bindings = new ShapePattern.Bindings();
        assertThat(ShapePattern.parse("..., m, k").match(List.of(9L, 2L, 3L), "input a", bindings))
                .isEmpty();
        assertThat(ShapePattern.parse("k,n").match(List.of(4L, 5L), "input b", bindings))
                .contains("its dimension 0 must be 3, as k is in input a");
        assertThat(ShapePattern.parse("k,n").match(List.of(3L), "input b", bindings))
                .contains("must have 2 dimensions (k,n)");
        assertThat(ShapePattern.parse("m, ...").shape(bindings, Map.of())).containsExactly(2L, 9L);
    }
}
