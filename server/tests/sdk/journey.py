"""Drive `keywright emulate` with boto3, as an application would: journey.py BINARY."""

import os
import signal
import subprocess
import sys
import time
import unittest
from decimal import Decimal
from pathlib import Path
from typing import Any

import boto3
from boto3.dynamodb.conditions import Attr, Key
from botocore.config import Config
from botocore.exceptions import ClientError

SHOP = Path(__file__).parents[3] / "public" / "examples" / "shop.toml"
PROFILE = {"PK": {"S": "CUSTOMER#c1"}, "SK": {"S": "PROFILE"}}


class Journey(unittest.TestCase):
    """Each test has an emulator of its own, which holds the shop."""

    def setUp(self) -> None:
        command = [sys.argv[1], "emulate", str(SHOP), "--port", "0", "--ttl-delay", "0"]
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True)
        self.addCleanup(self.process.communicate)
        self.addCleanup(self.process.kill)
        assert self.process.stdout
        url = self.process.stdout.readline().split()[-1]
        self.assertTrue(url.startswith("http://127.0.0.1:"))
        session = boto3.Session("dummy", "dummy", region_name="us-east-1")
        options = {"endpoint_url": url, "config": Config(proxies={})}
        self.client: Any = session.client("dynamodb", **options)
        self.streams: Any = session.client("dynamodbstreams", **options)
        self.resource: Any = session.resource("dynamodb", **options)

    def test_a_table_from_creation_to_restore(self) -> None:
        table = self.resource.create_table(
            TableName="Readings",
            BillingMode="PAY_PER_REQUEST",
            AttributeDefinitions=[
                {"AttributeName": "sensor", "AttributeType": "S"},
                {"AttributeName": "at", "AttributeType": "N"},
            ],
            KeySchema=[
                {"AttributeName": "sensor", "KeyType": "HASH"},
                {"AttributeName": "at", "KeyType": "RANGE"},
            ],
        )
        table.wait_until_exists()
        rest = {"value": Decimal("0.1"), "raw": b"\0\xff", "tags": {"é"}, "more": [None]}
        with table.batch_writer() as batch:
            for at in range(60):
                batch.put_item({"sensor": "s", "at": at, **rest})
        found = table.query(
            KeyConditionExpression=Key("sensor").eq("s") & Key("at").gt(58),
            FilterExpression=Attr("tags").contains("é"),
        )
        self.assertEqual(found["Items"], [{"sensor": "s", "at": 59, **rest}])

        backup = self.client.create_backup(TableName="Readings", BackupName="all")
        table.delete()
        table.wait_until_not_exists()
        arn = backup["BackupDetails"]["BackupArn"]
        self.client.restore_table_from_backup(TargetTableName="Again", BackupArn=arn)
        pages = self.client.get_paginator("scan").paginate(TableName="Again", Limit=25)
        self.assertEqual([page["Count"] for page in pages], [25, 25, 10])

    def test_errors_reach_the_sdk_with_their_details(self) -> None:
        check = {
            "TableName": "Shop",
            "Key": PROFILE,
            "ConditionExpression": "attribute_not_exists(PK)",
            "ReturnValuesOnConditionCheckFailure": "ALL_OLD",
        }
        with self.assertRaises(self.client.exceptions.TransactionCanceledException) as failed:
            self.client.transact_write_items(TransactItems=[{"ConditionCheck": check}])
        reason = failed.exception.response["CancellationReasons"][0]
        self.assertEqual(reason["Item"]["name"], {"S": "Asha"})
        with self.assertRaisesRegex(ClientError, "ListExports is not supported"):
            self.client.list_exports()
        with self.assertRaisesRegex(ClientError, "Request size exceeded"):
            self.client.put_item(TableName="Shop", Item={"PK": {"S": "x" * (20 << 20)}})

    def test_the_stream_shows_a_write_and_its_expiry(self) -> None:
        ttl = {"Enabled": True, "AttributeName": "until"}
        self.client.update_time_to_live(TableName="Shop", TimeToLiveSpecification=ttl)
        self.client.execute_statement(
            Statement="UPDATE Shop SET until = ? WHERE PK = ? AND SK = ?",
            Parameters=[{"N": str(int(time.time()))}, *PROFILE.values()],
        )
        arn = self.client.describe_table(TableName="Shop")["Table"]["LatestStreamArn"]
        [shard] = self.streams.describe_stream(StreamArn=arn)["StreamDescription"]["Shards"]
        iterator = self.streams.get_shard_iterator(
            StreamArn=arn, ShardId=shard["ShardId"], ShardIteratorType="TRIM_HORIZON"
        )["ShardIterator"]
        records: list[Any] = []
        for _ in range(300):
            page = self.streams.get_records(ShardIterator=iterator)
            records, iterator = records + page["Records"], page["NextShardIterator"]
            if len(records) == 2:
                break
            time.sleep(0.1)
        self.assertEqual([it["eventName"] for it in records], ["MODIFY", "REMOVE"])
        self.assertEqual(records[1]["userIdentity"]["Type"], "Service")

    def test_the_terminal_warns_and_sums_up(self) -> None:
        self.client.put_item(TableName="Shop", Item={"PK": {"S": "x"}, "SK": {"S": "y"}})
        self.client.scan(TableName="Shop")
        self.client.get_item(TableName="Shop", Key=PROFILE)
        self.process.send_signal(signal.SIGTERM)
        summary, warnings = self.process.communicate()
        self.assertRegex(warnings, "(?s)fits no entity.*Scan Shop reads every item")
        self.assertRegex(summary, r"1 +0 +0\.5 +0\.0 +GetItem Customer")
        self.assertEqual(self.process.returncode, 0)


if __name__ == "__main__":
    os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
    unittest.main(argv=sys.argv[:1])
