import pytest

from servemedic.model.errors import ServemedicError
from servemedic.platforms.sagemaker.sources.cloudwatch.queues import read_queue
from servemedic.sources.request import Request
from tests.support.aws_account import NOW, ago, component, config, endpoint, model, variant

REQUESTS, HOSTS = "AWS/SageMaker", "/aws/sagemaker/Endpoints"
VARIANT = {"EndpointName": "ranker", "VariantName": "AllTraffic"}
CALL = '127.0.0.1 "POST /invocations HTTP/1.1" 200 12'
PING = '127.0.0.1 "GET /ping HTTP/1.1" 200 0'


@pytest.fixture
def publish(account):
    account.add(endpoint(), config(), model())
    return account.metrics.publish


def series(snapshot, signal, baseline=False):
    return [one for one in snapshot.metrics if (one.signal, one.baseline) == (signal, baseline)]


def test_pages_are_joined_and_the_unfinished_minute_is_left_out(account, publish, read):
    account.metrics.page_points = 7
    publish(REQUESTS, "ModelLatency", VARIANT, ago(minutes=5), [250_000] * 6, samples=40)
    (latency,) = read().metrics
    assert (latency.deployment, latency.variant, latency.period_s) == ("ranker", "AllTraffic", 60)
    assert (latency.values["mean"], latency.values["count"]) == ((0.25,) * 5, (40,) * 5)


def test_the_week_before_is_an_hourly_baseline(publish, read):
    publish(REQUESTS, "Invocations", VARIANT, ago(days=3).replace(minute=0), [10] * 120)
    (week,) = series(read(), "requests", baseline=True)
    assert (week.period_s, week.values["sum"]) == (3600, (600, 600))


@pytest.mark.parametrize(("days", "period"), [(14, 60), (20, 300), (70, 3600)])
def test_an_old_window_gets_a_period_that_is_still_kept(publish, read, days, period):
    publish(REQUESTS, "Invocations", VARIANT, ago(days=days), [10] * 60)
    (requests,) = series(read(since=ago(days=days), until=ago(days=days - 1)), "requests")
    assert (requests.period_s, sum(requests.values["sum"])) == (period, 600)


def test_many_components_are_asked_for_in_batches(aws, account, publish, read):
    account.add(config("ranker-1", variant(model=None)), *(component(f"part-{n}") for n in range(12)))
    account.page_size = 100
    publish(REQUESTS, "InvocationsPerCopy", {"InferenceComponentName": "part-11"}, ago(minutes=9), [5])
    assert [(one.signal, one.variant) for one in read().metrics] == [("requests_per_instance", "part-11")]
    assert len(aws.made("cloudwatch:GetMetricData")) == 4


def test_an_async_endpoint_has_a_backlog_of_its_own(account, publish, read):
    account.add(config(AsyncInferenceConfig={"OutputConfig": {"S3OutputPath": "s3://out/"}}))
    publish(REQUESTS, "ApproximateBacklogSize", {"EndpointName": "ranker"}, ago(minutes=9), [70])
    publish(REQUESTS, "TimeInBacklog", VARIANT, ago(minutes=9), [1500])
    assert {one.signal: one.values["mean"] for one in read().metrics} == {
        "backlog": (70,),
        "backlog_wait": (1.5,),
    }


def test_a_serverless_endpoint_has_cold_starts(account, publish, read):
    account.add(config("ranker-1", variant(ServerlessConfig={"MemorySizeInMB": 2048, "MaxConcurrency": 5})))
    publish(REQUESTS, "ModelSetupTime", VARIANT, ago(minutes=9), [8e6])
    assert series(read(), "cold_start")[0].values["max"] == (8,)


def test_enhanced_metrics_are_read_by_instance_and_counted_once_a_minute(account, publish, read):
    account.add(config(MetricsConfig={"EnableEnhancedMetrics": True, "MetricPublishFrequencyInSeconds": 10}))
    publish(HOSTS, "CPUUtilization", VARIANT, ago(minutes=9), [200], samples=12)
    for instance, cpu in (("i-a", 390), ("i-b", 10)):
        publish(HOSTS, "CPUUtilization", VARIANT | {"InstanceId": instance}, ago(minutes=9), [cpu], samples=6)
    found = {one.instance: (*one.values["mean"], *one.values["count"]) for one in read().metrics}
    assert found == {None: (2, 2), "i-a": pytest.approx((3.9, 1)), "i-b": (0.1, 1)}


def test_denied_metrics_are_a_gap(aws, publish, read):
    aws.deny("cloudwatch:GetMetricData")
    snapshot = read()
    assert not snapshot.metrics
    assert "cloudwatch:GetMetricData was denied" in [gap.why for gap in snapshot.gaps]


def test_a_busy_log_is_counted_by_cloudwatch_and_read_from_the_onset(account, publish, read, monkeypatch):
    monkeypatch.setattr("servemedic.platforms.sagemaker.sources.log_events.EVENTS_A_QUERY", 50)
    monkeypatch.setattr("servemedic.platforms.sagemaker.sources.log_events.TAIL_EVENTS", 5)
    account.log_page_size = 50
    group = "Endpoints/ranker"
    account.log(group, "AllTraffic/i-busy", ago(hours=1), *[CALL] * 360, every_s=10)
    account.log(group, "AllTraffic/i-busy", ago(minutes=59), *["WARN slow disk"] * 60)
    account.log(group, "AllTraffic/i-busy", ago(minutes=30), "KeyError: 'price'")
    account.log(group, "AllTraffic/i-busy", ago(minutes=1), *[PING] * 5)
    account.log(group, "AllTraffic/i-idle", ago(hours=1), *[PING] * 60, every_s=60)
    account.log(group, "AllTraffic/i-new", ago(minutes=2), CALL, CALL)
    publish(REQUESTS, "Invocation5XXErrors", VARIANT, ago(minutes=60), [0] * 30 + [9] * 30)
    (log,) = read().logs
    assert log.requests_by_stream == {"AllTraffic/i-busy": 90, "AllTraffic/i-idle": 0}
    assert any("KeyError" in entry.message for entry in log.entries)


@pytest.mark.parametrize(
    "address",
    ["jobs", "arn:aws:sqs:us-east-1:123456789012:jobs", "sqs.us-east-1.amazonaws.com/123456789012/jobs"],
)
def test_a_queue_is_read_from_its_metrics(publish, matcher, address):
    publish("AWS/SQS", "ApproximateNumberOfMessagesVisible", {"QueueName": "jobs"}, ago(minutes=9), [4, 90])
    (depth,) = read_queue(address, Request(matcher=matcher, now=NOW)).metrics
    assert (depth.signal, depth.values["max"]) == ("upstream_backlog", (4, 90))


@pytest.mark.parametrize(("name", "message"), [("jbos", "has no metrics"), ("a b", "not a queue's name")])
def test_an_unknown_queue_is_refused(account, matcher, name, message):
    with pytest.raises(ServemedicError, match=message):
        read_queue(name, Request(matcher=matcher, now=NOW))
