package io.berth.impl;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.fixtures.Traffic;
import java.util.List;

/** Callers that accept only the answers of versions that should ever serve. */
final class Load {
    private Load() {}

    static Traffic on(Rig.Answer backend, Integer... allowed) throws InterruptedException {
        List<Integer> answers = List.of(allowed);
        return Traffic.start(2, () -> assertThat(backend.answer()).isIn(answers));
    }
}
