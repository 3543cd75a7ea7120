#!/bin/bash
# Runs one shard of a puzzle in each task of a job array. For 64 shards:
#
#   sbatch --array=0-63 --time=4:00:00 shards.sbatch 64 puzzle.puz [OPTION...]
#
# A task that is pre-empted or out of time saves its work, and goes on when it is next started.
# Submitting the same line again is harmless: finished shards answer from their checkpoints.
# Another puzzle or `-p` is refused, and the finished shards stay as they are.
#SBATCH --job-name=puz
#SBATCH --requeue
#SBATCH --signal=B:USR1@60
#SBATCH --open-mode=append
set -u

count=$1 puzzle=$2
shift 2
folder=${puzzle%.*}-shards
shard=$folder/$SLURM_ARRAY_TASK_ID
mkdir -p "$folder"
if [[ -s $shard.json && ! -e $shard.checkpoint ]]; then
    echo "$shard.json has no checkpoint, and may be of another run: move it away first" >&2
    exit 2
fi
saved() { cksum 2>/dev/null <"$shard.checkpoint"; }
before=$(saved)

puz "$puzzle" "$@" --json --shard "$SLURM_ARRAY_TASK_ID/$count" \
    --checkpoint "$shard.checkpoint" --threads "${SLURM_CPUS_PER_TASK:-1}" >"$shard.part" &
search=$!

# Slurm sends TERM when it pre-empts, and requeues the task itself. USR1 warns of the time limit.
out_of_time=false
trap 'kill -TERM $search' TERM
trap 'out_of_time=true; kill -TERM $search' USR1

# A trapped signal ends `wait` early, so wait until the search has really ended.
while wait $search; status=$?; kill -0 $search 2>/dev/null; do :; done

# Only a shard that ran to its end, whether or not its claims hold, replaces the last result.
if ((status <= 1)) && [[ -s $shard.part ]]; then
    mv -f "$shard.part" "$shard.json" || exit 2
    exit $status
fi
rm -f "$shard.part"
if $out_of_time && [[ $(saved) == "$before" ]]; then
    echo "$shard.checkpoint has gained nothing in this time: submit it again with a longer --time" >&2
elif $out_of_time; then
    scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
fi
exit $status
