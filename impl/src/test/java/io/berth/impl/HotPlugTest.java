package io.berth.impl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.BackendProvider;
import io.berth.api.OpException;
import io.berth.api.dto.BackendDTO;
import io.berth.api.op.Op;
import io.berth.fixtures.Fixture;
import io.berth.fixtures.Traffic;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Devices that come and go, and aliases that follow them. */
class HotPlugTest {
    @AutoClose
    private final Rig rig = new Rig("grace", "0ms");

    private BackendProvider aliasOverGpuAndCpu() {
        Toy.build(rig, "gpu", Toy.deviceFile(rig, "plugged"), "-DANSWER=2", "-DSCORE=100");
        Toy.build(rig, "cpu", "-DANSWER=1");
        rig.declare("compute", Map.of("backends", "absent, gpu, cpu"));
        return rig.provider("compute");
    }

    @Test
    void aliasMovesUpWhenADeviceArrivesAndDownWhenItIsGoneWithNoFailedCall() throws InterruptedException {
        BackendProvider compute = aliasOverGpuAndCpu();
        Rig.Answer bound = compute.bind(Rig.Answer.class);
        Op answer = compute.op("answer");
        assertThat(rig.settled("gpu").state).isEqualTo(BackendDTO.State.UNAVAILABLE);
        assertThat(rig.settled("compute").reason)
                .contains("gpu is not active", "cannot run here: no toy is plugged in");

        try (Traffic traffic =
                Traffic.start(2, () -> assertThat(Toy.answer(answer)).isIn(1, 2))) {
            rig.sh("touch plugged");
            rig.runtime.reload("gpu");
            assertThat(rig.settled("compute").target).isEqualTo("gpu");
        }
        assertThat(Toy.answer(answer)).isEqualTo(2);
        assertThat(rig.properties.get("compute"))
                .containsEntry("service.ranking", 100)
                .containsEntry("name", "compute");

        try (Traffic traffic = Load.on(bound, 1, 2)) {
            rig.sh("rm plugged");
            rig.runtime.reload("gpu");
            assertThat(rig.settled("compute").target).isEqualTo("cpu");
        }
        assertThat(rig.settled("gpu").state).isEqualTo(BackendDTO.State.UNAVAILABLE);
        assertThat(rig.events).containsOnlyOnce("registered compute").doesNotContain("unregistered compute");
    }

    @Test
    void lostDeviceFailsOneCallAndIsFoundAgainAtTheSlowInterval() {
        rig.configure("devices.poll", "200ms");
        rig.sh("touch plugged");
        Op answer = aliasOverGpuAndCpu().op("answer");
        assertThat(Toy.answer(answer)).isEqualTo(2);

        rig.sh("rm plugged");
        assertThatThrownBy(answer::call).isInstanceOf(OpException.class).hasMessage("answer: it fell off the bus");
        assertThat(Toy.answer(answer)).isEqualTo(1);
        Rig.await("gpu to be withdrawn").until(() -> rig.events.contains("unregistered gpu"));

        rig.sh("touch plugged");
        Rig.await("the alias to move up").until(() -> Toy.answer(answer) == 2);
    }

    @Test
    void aliasPassesOverABackendThatLacksWhatItsConsumersUseAndFollowsItsUpgrade() {
        Toy.build(rig, "slow");
        rig.declare("compute", Map.of("backends", "fast slow"));
        BackendProvider compute = rig.provider("compute");
        compute.op("add");

        Toy.build(rig, "fast", "-DWITHOUT_ADD");
        assertThat(rig.settled("compute").reason).isEqualTo("fast cannot serve bundle test: it lacks the op add");
        assertThat(rig.settled("compute").target).isEqualTo("slow");
        Toy.build(rig, "fast", "-DANSWER=3");

        assertThat(rig.settled("compute").reason).isNull();
        assertThat(Toy.answer(compute.op("answer"))).isEqualTo(3);
    }

    @Test
    void aliasesThatNameEachOtherAreToldSoAndOneOfAnAliasGoesWithTheLastBackend() {
        rig.installAnswer("plain", 7);
        rig.declare("a", Map.of("backends", "b, plain"));
        rig.declare("b", Map.of("backends", "a"));
        rig.declare("c", Map.of("backends", "a"));
        assertThat(rig.provider("c").bind(Rig.Answer.class).answer()).isEqualTo(7);
        assertThat(rig.settled("a").reason).isEqualTo("b is an alias that leads back to a");
        assertThat(rig.settled("b").state).isEqualTo(BackendDTO.State.UNAVAILABLE);

        rig.sh("rm prefix/lib/berth/libplain.so");

        Rig.await("both to go").until(() -> rig.events.containsAll(List.of("unregistered a", "unregistered c")));
        rig.awaitAllRetired("a");
    }

    @Test
    void backendThatHasItsDeviceToItselfOutlivesAReload() {
        BackendProvider toy = Toy.install(rig, "toy", "-DLOCK_FILE=\"" + rig.root.resolve("lock") + "\"");

        rig.runtime.reload("toy");

        assertThat(rig.settled("toy").reason).contains("could not be opened: the device is busy");
        assertThat(Toy.answer(toy.op("answer"))).isEqualTo(1);
    }

    @Test
    void deviceThatPassesItsSurveyAndIsLostEachTimeIsGivenUp() {
        rig.configure("devices.poll", "1ms");
        Toy.build(rig, "flaky", "-DALWAYS_LOST");

        for (int generation = 1; generation <= 3; generation++) {
            long expected = generation;
            Rig.await("it to come back").until(() -> rig.runtime.status("flaky").generation == expected);
            assertThatThrownBy(rig.provider("flaky").op("answer")::call).isInstanceOf(OpException.class);
        }

        assertThat(rig.settled("flaky").state).isEqualTo(BackendDTO.State.UNAVAILABLE);
        assertThat(rig.settled("flaky").reason).endsWith("3 times in a row");
    }

    @Test
    void settingOnlyStartsWhatItNamesAndWhatThatNeeds() {
        rig.configure("only", "alias");
        Fixture.answering(1, rig.dropIn("used"));
        rig.declare("alias", Map.of("backends", "absent, used"));
        rig.declare("other", Map.of("backends", "used"));

        assertThat(rig.settled("alias").target).isEqualTo("used");
        assertThat(rig.settled("other").reason).isEqualTo("the setting 'only' leaves it out");
    }

    @Test
    void lazyBackendTellsItsOpsWithoutBeingMapped() {
        rig.declare("toy", Map.of("load", "lazy"));
        Toy.build(rig, "toy");
        rig.settled("toy");
        BackendProvider toy = rig.published("toy").newClient("a consumer");

        assertThat(toy.catalogue().op("add")).isPresent();
        assertThat(rig.generation("toy", 1).mapped).isFalse();
        assertThat(Toy.answer(toy.op("answer"))).isEqualTo(1);
    }
}
