package io.berth.impl;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.fixtures.Fixture;
import io.berth.fixtures.RandomCalls;
import io.berth.fixtures.Rounds;
import java.net.URLClassLoader;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** Functions with random signatures get and give the values that the C compiler expects, here and in a host. */
class SignaturesTest {
    @Property(seed = "20261229", tries = 2, shrinking = ShrinkingMode.OFF)
    void javaAndCAgree(@ForAll long seed) throws Exception {
        RandomCalls calls = new RandomCalls(seed, Rounds.of(60, 600));
        try (Rig rig = new Rig();
                URLClassLoader loader = rig.compile("Calls", calls.inJava())) {
            Fixture.compile("calls.c", calls.inC(), rig.dropIn("calls"), "-O2");
            Class<?> type = loader.loadClass("calls.Calls");
            for (String isolation : List.of("none", "process")) {
                rig.declare("calls", Map.of("isolation", isolation));
                assertThat((List<?>) type.getMethod("disagreements")
                                .invoke(rig.provider("calls").bind(type)))
                        .as("with isolation = " + isolation)
                        .isEmpty();
            }
        }
    }
}
