package io.berth.health;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.dto.BackendDTO;
import io.berth.api.dto.CandidateDTO;
import io.berth.api.dto.RuntimeDTO;
import org.apache.felix.hc.api.Result.Status;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BackendHealthTest {
    private final RuntimeDTO runtime = new RuntimeDTO();

    @ParameterizedTest
    @CsvSource(textBlock = """
            ACTIVE,      false, false, SERVING,    OK
            ACTIVE,      false, true,  UNLOADABLE, WARN
            UNAVAILABLE, false, false, NOT_FOUND,  CRITICAL
            UNAVAILABLE, false, false, PENDING,    TEMPORARILY_UNAVAILABLE
            FAILED,      false, false, UNLOADABLE, CRITICAL
            UNAVAILABLE, true,  false, NOT_FOUND,  OK
            FAILED,      true,  false, UNLOADABLE, WARN
            """)
    void severityFollowsStateAndNeed(
            BackendDTO.State state, boolean optional, boolean fallback, CandidateDTO.Verdict verdict, Status expected) {
        BackendDTO backend = new BackendDTO();
        backend.state = state;
        backend.optional = optional;
        backend.fallback = fallback;
        backend.candidates.add(new CandidateDTO());
        backend.candidates.get(0).verdict = verdict;
        runtime.backends.add(backend);

        assertThat(BackendHealth.assess(runtime).getStatus()).isEqualTo(expected);
    }

    @Test
    void noBackendsIsHealthyButARejectedSettingWarns() {
        assertThat(BackendHealth.assess(runtime).getStatus()).isEqualTo(Status.OK);

        runtime.problems.add("settle is no duration");
        assertThat(BackendHealth.assess(runtime).getStatus()).isEqualTo(Status.WARN);
    }

    @Test
    void missingRuntimeIsCritical() {
        assertThat(new BackendHealth().execute().getStatus()).isEqualTo(Status.CRITICAL);
    }
}
