import unittest
from datetime import time

from ferryboard.board import board
from ferryboard.settings import read_settings


class BoardTest(unittest.TestCase):
    def test_next_sailings(self):
        self.assertEqual(board("NQ", time(8), read_settings()), ["North Quay", "08:15 Gull Island", "09:40 Salt Marsh"])

    def test_after_the_last_sailing(self):
        self.assertEqual(board("NQ", time(23), read_settings()), ["North Quay"])
